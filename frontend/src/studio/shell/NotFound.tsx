import { Button, LinkButton } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { Page } from "@/ui/Page";

export function NotFound() {
  return (
    <Page title="Page not found">
      <Empty title="Tacet" action={<LinkButton href="/">Go to Compose</LinkButton>}>
        There is nothing at this address.
      </Empty>
    </Page>
  );
}

/** In place of a page whose code could not be fetched. */
export function NotLoaded() {
  return (
    <Page title="This page could not be loaded">
      <Empty title="Da capo" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        The server has stopped, or has been upgraded since the studio was opened.
      </Empty>
    </Page>
  );
}
