import { App } from "./app/app.tsx";
import { acceptSignIn } from "./shared/api/client.ts";
import "./shared/styles/theme.css";
import { createRoot } from "react-dom/client";

acceptSignIn();
createRoot(document.getElementById("root") ?? document.body).render(<App />);
