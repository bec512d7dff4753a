import { render } from "preact";
import { useEffect } from "preact/hooks";

import { useQueryValue } from "./address";
import { apiUrl, type TaskSpec } from "./api";
import { usePolled } from "./polling";
import { TaskView } from "./task_view";
import { useTheme } from "./theme";

const DEFAULT_TASK = "mnist-switch";

function App() {
  const { value, failing } = usePolled<{ tasks: TaskSpec[] }>(apiUrl("tasks"));
  const [taskName, setTaskName] = useQueryValue("task");
  const [compared, setCompared] = useQueryValue("compare");
  const [theme, toggleTheme] = useTheme();

  const name = taskName ?? DEFAULT_TASK;
  const task = value?.tasks.find((candidate) => candidate.name === name);
  useEffect(() => {
    document.title = task ? `${task.name} · Bandit Arena` : "Bandit Arena";
  }, [task]);

  return (
    <>
      <header class="masthead">
        <span class="brand">
          <img src="icon.svg" alt="" width="28" height="28" />
          <span>Bandit Arena</span>
        </span>
        <span class={failing ? "status failing" : "status"} role="status">
          {failing ? "Reconnecting" : "Live"}
        </span>
        <select
          aria-label="Task"
          value={task?.name ?? ""}
          onChange={(event) => {
            setCompared(null);
            setTaskName(event.currentTarget.value);
          }}
        >
          {!task && <option value="" label="Choose a task" disabled />}
          {value?.tasks.map((option) => (
            <option key={option.name} value={option.name}>
              {option.name}
            </option>
          ))}
        </select>
        <button
          class="icon"
          aria-label="Dark theme"
          aria-pressed={theme === "dark"}
          onClick={toggleTheme}
        >
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <circle cx="10" cy="10" r="7" />
            <path d="M10 3a7 7 0 0 1 0 14z" fill="currentColor" />
          </svg>
        </button>
      </header>
      <main>
        {task && (
          <TaskView
            key={task.name + task.fingerprint}
            task={task}
            theme={theme}
            compared={compared}
            onCompare={setCompared}
          />
        )}
        {value && !task && (
          <section class="card empty">
            <h1>No such task</h1>
            <p>
              This server has no task named “<bdi>{name}</bdi>”. Choose one above.
            </p>
          </section>
        )}
      </main>
    </>
  );
}

render(<App />, document.body);
