import { Compass, Moon, Sun } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { useHealth, useIsLocked } from "./api/client";
import { JobView } from "./job/JobView";
import { NewRepair } from "./new/NewRepair";
import { Empty } from "./ui/states";
import { ApiDocs } from "./views/ApiDocs";
import { History } from "./views/History";
import { Locked } from "./views/Locked";

const VIEWS = { "/": "New repair", "/history": "History", "/docs": "API" };

export function App() {
  const [path] = useLocation();
  const health = useHealth();
  const isLocked = useIsLocked();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);

  // As after loading a page: a keyboard or a screen reader starts at the new view.
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <>
      <a className="skip button" href="#main">
        Skip to content
      </a>
      <header className="bar">
        <div>
          <Link href="/" className="brand" aria-label="Reknit">
            <img src="/assets/icon.svg" alt="" width={26} height={26} />
            <span>Reknit</span>
          </Link>
          <nav>
            {Object.entries(VIEWS).map(([href, name]) => (
              <Link key={href} href={href} aria-current={path === href ? "page" : undefined}>
                {name}
              </Link>
            ))}
          </nav>
          {health.data && !health.isError && (
            <span className={`lamp ${health.data.sandbox.problem ? "bad" : "good"}`}>
              {health.data.sandbox.problem ? "No sandbox" : `Sandbox: ${health.data.sandbox.name}`}
            </span>
          )}
          <ThemeButton />
        </div>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        {isLocked ? (
          <Locked />
        ) : (
          <Switch>
            <Route path="/" component={NewRepair} />
            <Route path="/history" component={History} />
            <Route path="/docs" component={ApiDocs} />
            <Route path={/^\/repairs\/(?<id>\d+)$/}>
              {({ id }) => <JobView key={id} id={Number(id)} />}
            </Route>
            <Route>
              <Empty icon={Compass} title="Nothing is at this address">
                <Link href="/history">See the history</Link>
              </Empty>
            </Route>
          </Switch>
        )}
      </main>
    </>
  );
}

/** The system's theme, until the user chooses one. */
function ThemeButton() {
  const [chosen, setChosen] = useState(() => localStorage.getItem("reknit-theme"));
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const other = isDark ? "light" : "dark";

  useEffect(() => {
    if (!chosen) return;
    document.documentElement.dataset.theme = chosen;
    localStorage.setItem("reknit-theme", chosen);
  }, [chosen]);

  return (
    <button className="icon" aria-label={`Use the ${other} theme`} onClick={() => setChosen(other)}>
      {isDark ? <Sun /> : <Moon />}
    </button>
  );
}
