import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queries, takeToken } from "./api/client";
import { App } from "./App";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/code.css";
import "./styles/new.css";
import "./styles/job.css";
import "./styles/views.css";

takeToken();
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
