// What the job pages read of the API's records. Times are nanoseconds unless they are strings.

export interface Counts {
  Queued: number;
  Starting: number;
  Running: number;
  Complete: number;
  Failed: number;
  Lost: number;
  Unknown: number;
}

export interface Summary {
  Summary: Record<string, Counts>;
  Children: { Pending: number; Running: number; Dead: number };
}

interface JobBasics {
  ID: string;
  Name: string;
  Namespace: string;
  ParentID: string;
  Type: string;
  Status: string;
  Stop: boolean;
  Priority: number;
  NodePool: string;
  Datacenters: string[];
  SubmitTime: number;
  JobModifyIndex: number;
}

export interface JobStub extends JobBasics {
  Periodic: boolean;
  ParameterizedJob: boolean;
  JobSummary: Summary;
}

export interface Job extends JobBasics {
  Version: number;
  Stable: boolean;
  Dispatched: boolean;
  VersionTag: { Name: string } | null;
  Meta: Record<string, string>;
  UI: { Description: string; Links: { Label: string; Url: string }[] } | null;
  Periodic: { Spec: string; Specs: string[] } | null;
  ParameterizedJob: { Payload: string; MetaRequired: string[]; MetaOptional: string[] } | null;
  TaskGroups: Group[];
}

export interface Group {
  Name: string;
  Count: number;
  Scaling: { Min: number; Max: number } | null;
  Tasks: { Name: string; Driver: string; Resources: { CPU: number; Cores: number; MemoryMB: number } }[];
}

export interface Allocation {
  ID: string;
  Name: string;
  Namespace: string;
  JobID: string;
  JobVersion: number;
  NodeID: string;
  NodeName: string;
  ClientStatus: string;
  DesiredStatus: string;
  DeploymentStatus: { Healthy: boolean | null; Canary: boolean } | null;
  CreateTime: number;
  ModifyTime: number;
}

export interface Deployment {
  ID: string;
  Namespace: string;
  JobID: string;
  JobVersion: number;
  Status: string;
  StatusDescription: string;
  TaskGroups: Record<string, Rollout>;
  CreateTime: number;
}

export interface Rollout {
  DesiredTotal: number;
  DesiredCanaries: number;
  Promoted: boolean;
  AutoRevert: boolean;
  RequireProgressBy: string | null;
  PlacedAllocs: number;
  HealthyAllocs: number;
  UnhealthyAllocs: number;
}

export interface PlacementFailure {
  NodesEvaluated: number;
  ConstraintFiltered: Record<string, number>;
  DimensionExhausted: Record<string, number>;
  CoalescedFailures: number;
}

export interface Evaluation {
  ID: string;
  Namespace: string;
  JobID: string;
  NodeID: string;
  DeploymentID: string;
  Type: string;
  TriggeredBy: string;
  Priority: number;
  Status: string;
  StatusDescription: string;
  WaitUntil: string | null;
  PreviousEval: string;
  NextEval: string;
  BlockedEval: string;
  FailedTGAllocs: Record<string, PlacementFailure>;
  CreateTime: number;
}

export interface Diff {
  Type: "Added" | "Deleted" | "Edited" | "None";
  Name?: string;
  ID?: string;
  Fields: { Type: Diff["Type"]; Name: string; Old: string; New: string; Annotations: string[] }[];
  Objects: Diff[];
  TaskGroups?: Diff[];
  Tasks?: Diff[];
  Annotations?: string[];
}

export interface Plan {
  Diff: Diff;
  Annotations: { DesiredTGUpdates: Record<string, Record<string, number>> } | null;
  FailedTGAllocs: Record<string, PlacementFailure> | null;
  JobModifyIndex: number;
  Warnings: string;
}
