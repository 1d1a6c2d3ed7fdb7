import { App } from "./app/app.tsx";
import { acceptSignIn } from "./shared/api/client.ts";
import "./shared/styles/theme.css";
import { createRoot } from "react-dom/client";

acceptSignIn();
createRoot(document.getElementById("root") ?? document.body).render(<App />);

// A font's arrival lays out all text again, which costs least while the page is still empty.
document.fonts.load('1em "JetBrains Mono Variable"').catch(() => {});
