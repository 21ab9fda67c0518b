import { isActive, RolloutCard } from "../deployments/rollout.js";
import { quoted, v1 } from "../frame/api.js";
import { count, mebibytes, megahertz, number } from "../frame/format.js";
import { jobUrl } from "../frame/links.js";
import { useQuery } from "../frame/live.js";
import { Empty, Notice } from "../frame/states.js";
import { pagedTable, table, usePages } from "../frame/table.js";
import { ago, Card, facts } from "../frame/widgets.js";
import { h } from "../vendor/preact.js";
import { AllocationTable } from "./allocation-table.js";
import { Scale } from "./job-actions.js";
import { allocationShares, isParent, JOB_COLUMNS, kindOf } from "./job-table.js";

/** @import { Deployment, Group, Job, Summary } from "../records.js" */

/** @param {{job: Job}} props */
export function JobOverview({ job }) {
  const about = facts({
    ID: job.ID !== job.Name && job.ID,
    Type: kindOf(job),
    Schedule: job.Periodic && h("code", null, job.Periodic.Spec || job.Periodic.Specs.join(", ")),
    Version: job.Version,
    Priority: job.Priority,
    "Node pool": job.NodePool,
    Datacenters: job.Datacenters.join(", "),
    Submitted: ago(job.SubmitTime),
  });
  const meta = table(Object.entries(job.Meta), [
    { title: "Key", cell: ([key]) => key },
    { title: "Value", cell: ([, value]) => value },
  ]);
  return [
    h(Card, null, about),
    job.UI && h(Notes, job.UI),
    isParent(job) ? h(Children, { job }) : h(Work, { job }),
    meta && h(Card, { title: "Meta" }, meta),
  ];
}

/**
 * The job's `ui` block. Only a web address becomes a link, since another scheme could run a script.
 *
 * @param {NonNullable<Job["UI"]>} props
 */
function Notes({ Description, Links }) {
  const links = Links.map(({ Label, Url: url }) =>
    /^https?:\/\//i.test(url)
      ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, Label || url)
      : h("span", null, `${Label}: ${url}`),
  );
  return h(Card, { title: "About" }, Description && h("p", null, Description), h("div", { class: "row" }, links));
}

/** @param {{job: Job}} props */
function Work({ job }) {
  const params = { namespace: job.Namespace };
  /** @type {Summary["Summary"]} */
  const counts = useQuery(v1`/job/${job.ID}/summary`, params).data?.Summary ?? {};
  /** @type {Deployment | null | undefined} */
  const deployment = useQuery(v1`/job/${job.ID}/deployment`, params).data;
  const waiting = job.Stop ? 0 : Object.values(counts).reduce((total, { Queued }) => total + Queued, 0);
  const isOnEveryNode = job.Type.startsWith("sys");
  const groups = table(job.TaskGroups, [
    {
      title: "Group",
      cell: ({ Name }) => h("a", { href: jobUrl(job.ID, job.Namespace, "allocations", { group: Name }) }, Name),
    },
    { title: "Count", cell: ({ Count }) => (isOnEveryNode ? "one a node" : number(Count)) },
    { title: "Allocations", cell: ({ Name }) => counts[Name] && allocationShares([counts[Name]], job.Type) },
    {
      title: "Tasks",
      cell: ({ Tasks }) =>
        h(
          "div",
          { class: "row" },
          Tasks.map(({ Name, Driver }) => h("span", { class: "tag" }, `${Name} · ${Driver}`)),
        ),
    },
    { title: "Each reserves", cell: reserved },
    { title: "", class: "number", cell: (group) => !isOnEveryNode && h(Scale, { job, group }) },
  ]);
  const why = h("a", { href: jobUrl(job.ID, job.Namespace, "placement") }, "Why is this not running?");
  const isNews =
    deployment && (isActive(deployment) || (deployment.Status === "failed" && deployment.JobVersion === job.Version));
  return [
    waiting > 0 && h(Notice, { tone: "warn" }, `${count(waiting, "allocation")} waiting for a node. `, why),
    isNews && h(RolloutCard, { deployment }),
    h(Card, { title: "Groups" }, groups),
    h(
      Card,
      { title: "Allocations" },
      h(AllocationTable, { path: v1`/job/${job.ID}/allocations`, params: { ...params, per_page: 10 }, without: "Job" }),
    ),
  ];
}

/** @param {Group} group */
function reserved({ Tasks }) {
  /** @param {"CPU" | "Cores" | "MemoryMB"} key */
  const sum = (key) => Tasks.reduce((total, task) => total + task.Resources[key], 0);
  return [sum("Cores") && count(sum("Cores"), "core"), sum("CPU") && megahertz(sum("CPU")), mebibytes(sum("MemoryMB"))]
    .filter(Boolean)
    .join(" · ");
}

/** @param {{job: Job}} props */
function Children({ job }) {
  const pages = usePages("/v1/jobs", {
    namespace: job.Namespace,
    prefix: `${job.ID}/`,
    filter: `ParentID == ${quoted(job.ID)}`,
    reverse: true,
  });
  const columns = JOB_COLUMNS.filter(({ title }) => title !== "Namespace" && title !== "Type");
  return h(
    Card,
    { title: "Runs" },
    pagedTable(
      pages,
      columns,
      h(Empty, { title: "No runs" }, "Those that have been collected are in the jobs' history."),
    ),
  );
}
