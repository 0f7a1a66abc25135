import { LinkButton } from "@/ui/Button";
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
