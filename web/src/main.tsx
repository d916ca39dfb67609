import "./styles/index.css";
import { isSingleFile } from "chalkmine:build";
import { signal } from "@preact/signals";
import { render } from "preact";
import { preloadPictures, preloadTree } from "./blocks/Blocks";
import { lazy } from "./blocks/lazy";
import { Header } from "./screens/Header";
import { Notices, Problems, Progress } from "./screens/Status";
import { listenForShortcuts } from "./screens/shortcuts";
import { Welcome } from "./screens/Welcome";
import { Workbench } from "./screens/Workbench";
import { followAddress } from "./state/address";
import { connect, whenIdle } from "./state/connection";
import { embedded } from "./state/embedding";
import { opened } from "./state/experiment";
import { keepForOffline } from "./state/offline";
import { screen } from "./state/views";

const Study = lazy(() => import("./screens/study/Study").then((module) => module.Study));
const isWaitingForAddress = signal(embedded);

function Screen() {
  if (screen.value === "study") return <Study />;
  if (screen.value === "workbench" && opened.value) return <Workbench current={opened.value} />;
  return isWaitingForAddress.value ? null : <Welcome />;
}

function App() {
  return (
    <>
      <Header />
      <Problems />
      <Notices />
      <Screen />
      <Progress />
    </>
  );
}

connect();
render(<App />, document.body);
listenForShortcuts();
followAddress().then(() => {
  isWaitingForAddress.value = false;
});
// The first result is a tree. All else waits until the engine is idle, or it would slow the start.
preloadTree();
whenIdle().then(() => {
  preloadPictures();
  if (!isSingleFile) keepForOffline();
});
