// The theme: light or dark.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** The theme is the system's, unless the other one was chosen. */
function setTheme(theme) {
  const system = prefersDark.matches ? "dark" : "light";
  const other = (theme || system) === "dark" ? "light" : "dark";
  document.documentElement.style.colorScheme = theme;
  byId("theme").textContent = other === "dark" ? "Dark" : "Light";
  byId("theme").ariaLabel = `Switch to the ${other} theme`;
  byId("theme").onclick = () => setTheme(storedTheme(other === system ? "" : other));
}

/** Reads the choice, or stores one. A browser may deny a local file any storage. */
function storedTheme(choice) {
  try {
    if (choice !== undefined) localStorage.setItem("recall-theme", choice);
    return localStorage.getItem("recall-theme") ?? "";
  } catch {
    return choice ?? "";
  }
}
