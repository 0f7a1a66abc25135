import "@/styles/index.css";
import { render } from "preact";
import { Logo } from "@/ui/Logo";
import { EnterCode } from "./EnterCode";
import { Study } from "./Study";
import "./listen.css";

const code = location.pathname.split("/")[2]?.toUpperCase();

render(
  <div class="listen">
    <header>
      <Logo />
    </header>
    <main class="stack">{code ? <Study code={code} /> : <EnterCode />}</main>
  </div>,
  document.body,
);
