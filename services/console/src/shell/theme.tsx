import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";

const STORED = "longhaul theme";
const THEMES = {
  system: { Icon: Monitor, next: "light" },
  light: { Icon: Sun, next: "dark" },
  dark: { Icon: Moon, next: "system" },
} as const;
type Theme = keyof typeof THEMES;

export function savedTheme(): Theme {
  const saved = localStorage.getItem(STORED);
  return saved === "light" || saved === "dark" ? saved : "system";
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function ThemeButton(): ReactNode {
  const [theme, setTheme] = useState(savedTheme);
  const { Icon, next } = THEMES[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  const change = (): void => {
    localStorage.setItem(STORED, next);
    applyTheme(next);
    setTheme(next);
  };
  return (
    <button type="button" className="icon" aria-label={label} title={label} onClick={change}>
      <Icon />
    </button>
  );
}
