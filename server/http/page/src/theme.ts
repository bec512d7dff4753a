import { useEffect, useState } from "preact/hooks";

export type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (systemIsDark.matches ? "dark" : "light");

/** The system's theme, unless the visitor has switched to the other one. */
export function useTheme(): [Theme, () => void] {
  const [system, setSystem] = useState(systemTheme);
  const [chosen, setChosen] = useState(() => localStorage.getItem("theme") as Theme | null);
  useEffect(() => {
    systemIsDark.onchange = () => setSystem(systemTheme());
  }, []);

  const theme = chosen ?? system;
  // Set before the children's effects run, since the chart reads its colours from the page.
  document.documentElement.style.colorScheme = theme;

  const toggle = () => {
    const next = theme === "dark" ? "light" : "dark";
    if (next === system) localStorage.removeItem("theme");
    else localStorage.setItem("theme", next);
    setChosen(next === system ? null : next);
  };
  return [theme, toggle];
}
