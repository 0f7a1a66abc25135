import logo from "./logo.svg";
import "./Logo.css";

export function Logo() {
  return (
    <span class="logo">
      <img src={logo} alt="" width="32" height="32" />
      Cantilena
    </span>
  );
}
