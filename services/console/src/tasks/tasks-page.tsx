import type { TaskList, TaskSummary } from "@longhaul/operations";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { get } from "../api/http.ts";
import { Pager, useAddress } from "../ui/controls.tsx";
import { Empty, Loading, Problem } from "../ui/feedback.tsx";
import { counted } from "../ui/format.ts";
import { Page } from "../ui/layout.tsx";
import { BulkBar, type BulkResult } from "./bulk-bar.tsx";
import { Filters, queryOf } from "./filters.tsx";
import { TaskTable } from "./task-table.tsx";

export function TasksPage(): ReactNode {
  const [{ pageToken, ...filters }] = useAddress();
  // A selection lasts from page to page, and ends with the filters that it was made under.
  const under = JSON.stringify(filters);
  const [choice, setChoice] = useState<{ under: string; tasks: TaskSummary[]; result?: BulkResult }>({
    under,
    tasks: [],
  });
  if (choice.under !== under) setChoice({ under, tasks: [] });
  const { tasks: selected, result } = choice;
  const select = (tasks: TaskSummary[]): void => setChoice({ under, tasks });

  const { data, error, isPending, isPlaceholderData } = useQuery({
    queryKey: ["/admin/tasks", "page", filters, pageToken],
    queryFn: () => get<TaskList>("/admin/tasks", { ...queryOf(filters), pageToken }),
    placeholderData: keepPreviousData,
    // Rows must not move under the pointer while they are being picked. A search can be too costly to repeat.
    refetchInterval: selected.length > 0 || filters.q ? false : 3000,
  });

  return (
    <Page title="Tasks" lead={filters.q ? "Newest first." : "Newest first, and kept up to date."}>
      <Filters />
      <Problem error={error ?? result?.refusal} />
      <p className="receipt good" role="status">
        {result && (
          <>
            <CircleCheck /> {result.done}
          </>
        )}
      </p>
      {isPending && <Loading />}
      {data && (
        <>
          <div className="card" aria-busy={isPlaceholderData} inert={isPlaceholderData}>
            {data.tasks.length > 0 ? (
              <TaskTable tasks={data.tasks} selected={selected} select={select} />
            ) : (
              <NoTasks isFiltered={Object.keys(filters).length > 0} hasMore={data.nextPageToken !== ""} />
            )}
          </div>
          <Pager next={data.nextPageToken}>
            {data.total === undefined
              ? `${counted(data.tasks.length, "task")} on this page`
              : counted(data.total, "task")}
          </Pager>
        </>
      )}
      {selected.length > 0 && (
        <BulkBar
          selected={selected}
          select={select}
          query={queryOf(filters)}
          total={data?.total}
          onDone={(done) => setChoice({ under, tasks: [], result: done })}
        />
      )}
    </Page>
  );
}

function NoTasks({ isFiltered, hasMore }: { isFiltered: boolean; hasMore: boolean }): ReactNode {
  if (!isFiltered) {
    return (
      <Empty Icon={SearchX} title="No tasks yet">
        Send an agent a message, or <Link to="/playground">try one in the playground</Link>.
      </Empty>
    );
  }
  return (
    <Empty Icon={SearchX} title={hasMore ? "No match so far" : "No task matches"}>
      {hasMore && "The next page looks further back. A state, an agent or a time narrows the search. "}
      <Link to="/tasks">Clear the filters</Link>
    </Empty>
  );
}
