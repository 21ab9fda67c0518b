package dev.caravan.gateway;

/** Who can answer a request. */
sealed interface Destination {
    /** How an error names it. */
    String description();

    /** Any gateway of another region. */
    record Region(String name) implements Destination {
        @Override
        public String description() {
            return "gateway of region \"%s\"".formatted(name);
        }
    }

    /** Any live instance of a service. */
    enum Service implements Destination {
        JOBS("job-service"),
        BROKER("eval-broker-service"),
        SCHEDULER("scheduler-service"),
        WATCHER("deployment-watcher-service"),
        APPLIER("plan-applier-service");

        private final String role;

        Service(String role) {
            this.role = role;
        }

        String role() {
            return role;
        }

        @Override
        public String description() {
            return role;
        }
    }

    /** The plan applier that holds the lease. */
    record Leader() implements Destination {
        @Override
        public String description() {
            return "cluster leader";
        }
    }

    /** The process of one member, named by its id with or without its region. */
    record ProcessOf(String member) implements Destination {
        @Override
        public String description() {
            return "member " + member;
        }
    }

    /** The agent of one node. */
    record Agent(String nodeId) implements Destination {
        @Override
        public String description() {
            return "agent of node " + nodeId;
        }
    }

    /** The agent that has an allocation. */
    record AgentOfAllocation(String allocationId) implements Destination {
        @Override
        public String description() {
            return "agent of allocation " + allocationId;
        }
    }

    /** The agent of any ready node. */
    record AnyAgent() implements Destination {
        @Override
        public String description() {
            return "node agent";
        }
    }
}
