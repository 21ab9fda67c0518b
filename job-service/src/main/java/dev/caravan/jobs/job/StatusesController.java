package dev.caravan.jobs.job;

import dev.caravan.model.Refusal;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobKey;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.state.ClusterState;
import dev.caravan.model.state.Scope;
import dev.caravan.model.state.Tables;
import dev.caravan.web.Capability;
import dev.caravan.web.Listing;
import dev.caravan.web.Permit;
import dev.caravan.web.Query;
import dev.caravan.web.Requires;
import dev.caravan.web.Takes;
import dev.caravan.web.view.JobView;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Lists jobs with all that a dashboard shows of each, latest change first. */
@RestController
class StatusesController {
    private static final String PATH = "/v1/jobs/statuses";
    private static final Listing<Job> LATEST_FIRST = Listing.latestFirst(Job::modifyIndex, Job::id);

    record WantedJobs(List<WantedJob> jobs) {}

    /** A job in the request's namespace, unless it names its own. */
    record WantedJob(String id, String namespace) {}

    @Requires(Capability.READ_JOB)
    @Takes(flags = "include_children")
    @GetMapping(PATH)
    List<JobOutline> all(Query query) {
        ClusterState state = query.await(
                Tables.JOBS.whole(),
                Tables.JOB_SUMMARIES.whole(),
                Tables.ALLOCATIONS.whole(),
                Tables.DEPLOYMENTS.whole());
        return page(query, state, LATEST_FIRST.inNamespaces(Job::namespace), state.all(Tables.JOBS).stream());
    }

    @Requires(Capability.READ_JOB)
    @Takes(flags = "include_children")
    @PostMapping(PATH)
    List<JobOutline> some(@RequestBody WantedJobs wanted, Query query, Permit permit) {
        if (wanted.jobs().isEmpty() || wanted.jobs().stream().anyMatch(Objects::isNull)) {
            throw Refusal.invalid("no jobs in request: send {\"Jobs\": [{\"ID\": ...}]}");
        }
        List<JobKey> keys = wanted.jobs().stream()
                .map(job ->
                        job.namespace().isEmpty() ? inQuery(query, job.id()) : new JobKey(job.namespace(), job.id()))
                .filter(key -> permit.covers(key.namespace()))
                .distinct()
                .toList();
        ClusterState state =
                query.await(keys.stream().flatMap(StatusesController::scopesOf).toList());
        return page(query, state, LATEST_FIRST, keys.stream().flatMap(key -> state.find(Tables.JOBS, key).stream()));
    }

    private static JobKey inQuery(Query query, String id) {
        return query.names(Namespace.DEFAULT) ? new JobKey(Namespace.DEFAULT, id) : query.job(id);
    }

    private static Stream<Scope> scopesOf(JobKey key) {
        return Stream.of(
                Tables.JOBS.row(key.key()),
                Tables.JOB_SUMMARIES.row(key.key()),
                Tables.ALLOCATIONS_BY_JOB.group(key),
                Tables.DEPLOYMENTS_BY_JOB.group(key));
    }

    private static List<JobOutline> page(Query query, ClusterState state, Listing<Job> listing, Stream<Job> jobs) {
        boolean children = query.flag("include_children");
        return query.page(
                listing,
                jobs.filter(job -> children || job.parentId().isEmpty()),
                job -> JobView.of(state, job),
                job -> JobOutline.of(state, job));
    }
}
