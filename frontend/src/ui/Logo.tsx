import "./Logo.css";

export function Logo() {
  return (
    <span class="logo">
      <img src="/favicon.svg" alt="" width="32" height="32" />
      Cantilena
    </span>
  );
}
