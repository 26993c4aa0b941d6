import type { TaskList } from "@longhaul/operations";
import { useQuery } from "@tanstack/react-query";
import { Bot, FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAgentNames } from "../api/agents.ts";
import { get } from "../api/http.ts";
import { mayAnswer, useProfile } from "../api/queries.ts";
import { Artifacts, Conversation } from "../task/content.tsx";
import { useLiveTask } from "../task/live-task.ts";
import { Standing } from "../task/standing.tsx";
import { Timeline } from "../task/timeline.tsx";
import { Select, useAddress } from "../ui/controls.tsx";
import { Empty, Loading, Problem } from "../ui/feedback.tsx";
import { shortId } from "../ui/format.ts";
import { Card, Page } from "../ui/layout.tsx";
import { StateBadge } from "../ui/state.tsx";
import { Composer } from "./composer.tsx";
import { readSkills } from "./skills.ts";

export function PlaygroundPage(): ReactNode {
  const [address] = useAddress();
  const names = useAgentNames();
  const agent = address.agent ?? names?.[0];
  return (
    <Page title="Playground" lead="Send an agent a real task, as yourself, and watch it run.">
      {!names && <Loading />}
      {names && !agent && (
        <Empty Icon={Bot} title="No agent has registered">
          Start a worker, or run <code>longhaul dev</code> for the demo agent.
        </Empty>
      )}
      {names && agent && (
        <div className="columns narrow-first">
          <NewTask names={names} agent={agent} />
          <div className="column">
            {address.task ? (
              <Run key={address.task} taskId={address.task} />
            ) : (
              <Empty Icon={FlaskConical} title="Nothing sent yet">
                Steps, output and questions appear here as they happen.
              </Empty>
            )}
          </div>
        </div>
      )}
    </Page>
  );
}

function NewTask({ names, agent }: { names: string[]; agent: string }): ReactNode {
  const [address, change] = useAddress();
  const profile = useProfile();
  const { data: skills, error } = useQuery({ queryKey: ["skills", agent], queryFn: () => readSkills(agent) });
  const skill = skills?.find(({ id }) => id === address.skill) ?? skills?.[0];
  const [shown] =
    useQuery({
      queryKey: ["shown", address.task],
      queryFn: () => get<TaskList>("/admin/tasks", { q: address.task }),
      enabled: Boolean(address.task),
    }).data?.tasks ?? [];
  return (
    <Card title="New task">
      <div className="padded stack">
        <div className="fields">
          <div className="field">
            <span aria-hidden>Agent</span>
            <Select
              label="Agent"
              options={Object.fromEntries(names.map((name) => [name, name]))}
              value={agent}
              onChange={(name) => change({ agent: name, skill: undefined, task: undefined })}
            />
          </div>
          {skills && skills.length > 1 && (
            <div className="field">
              <span aria-hidden>Skill</span>
              <Select
                label="Skill"
                options={Object.fromEntries(skills.map(({ id }) => [id, id]))}
                value={skill?.id}
                onChange={(id) => change({ skill: id })}
              />
            </div>
          )}
        </div>
        <Problem error={error} />
        {skill && (
          <Composer
            key={`${agent} ${skill.id}`}
            agent={agent}
            skill={skill}
            contextId={shown && mayAnswer(profile, shown) ? shown.contextId : undefined}
            onSent={(task) => change({ agent, task })}
          />
        )}
      </div>
    </Card>
  );
}

/** On a narrow screen the run is below the form, out of sight. */
function reveal(element: HTMLElement | null): void {
  if (element && element.getBoundingClientRect().top > innerHeight / 2) element.scrollIntoView();
}

function Run({ taskId }: { taskId: string }): ReactNode {
  const { details, error } = useLiveTask(taskId);
  if (!details) return error ? <Problem error={error} /> : <Loading />;
  return (
    <>
      <div className="row between" ref={reveal}>
        <StateBadge task={details} />
        <Link to={`/tasks/${taskId}`}>Open task {shortId(taskId)}</Link>
      </div>
      <Problem error={error} />
      <Standing details={details} />
      <Artifacts task={details.task} />
      <Timeline details={details} />
      <Conversation task={details.task} />
    </>
  );
}
