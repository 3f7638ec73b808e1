package check

import (
	"fmt"
	"slices"
)

// Info describes a check.
type Info struct {
	// Name is RULE/WORD.
	Name string
	// Severity is the most that its findings can have.
	Severity Severity
	// By names the parts of Statute that make it.
	By string
	// Summary says in one sentence what is wrong.
	Summary string
}

// New returns a finding of one of the Others. Its message says what was seen and, after a semicolon, the way out.
func New(name, path, format string, args ...any) Finding {
	all := Others()
	info := all[slices.IndexFunc(all, func(i Info) bool { return i.Name == name })]
	message := fmt.Sprintf(format, args...)
	return Finding{Check: name, Path: path, Severity: info.Severity, Advisory: info.Severity != Error, Message: message, PublicMessage: message}
}

// Others lists the checks that are not about the write of an object. Each is a function where it is reported.
func Others() []Info {
	return []Info{
		{"reconcile-request/alias", Warning, "lint, scan", "An alias is set without the key that the controller reads."},
		{"reconcile-request/unhandled", Warning, "scan", "A request has waited too long for its controller."},
		{"spec-trigger/vendor", Hint, "lint, scan", "A trigger that the operator supports is set."},
		{"child-identity/duplicate", Warning, "scan", "Two children of one owner have the same identity."},
		{"child-identity/handed-over", Hint, "scan", "An object has been released from the guard of its identity."},
		{"observed-generation/lagging", Warning, "scan", "A generation has waited too long for its controller."},
		{"observed-generation/stale-ready", Warning, "scan", "An object has reported ready for an old generation for too long."},
		{"depends-on/missing", Warning, "lint, scan", "A dependency does not exist. In files, or without the rule, this is a hint."},
		{"retrofit/missing", Warning, "scan, doctor", "The retrofit is switched on, and the stored CRD does not have it."},
		{"retrofit/unstamped", Warning, "scan", "An object missed the retrofit's edit, so readers wait for nothing."},
		{"retrofit/waiting", Warning, "scan", "The retrofit has held an object back for too long."},
		{"retrofit/undone", Warning, "webhook", "A CRD loses the retrofit while its objects may still hold observedGeneration 0."},
		{"retrofit/unrepairable", Warning, "scan, doctor", "The server may not repair a retrofitted CRD's objects after an outage."},
		{"schema/retrofit-partial", Warning, "webhook, lint, scan", "The retrofit leaves out a part that could do harm, or all of it."},
		{"schema/no-observed-generation", Warning, "webhook, lint, scan", "Status has no observedGeneration field for a controller to fill."},
		{"schema/no-status-subresource", Warning, "webhook, lint, scan", "Status is declared without the status subresource."},
		{"schema/string-generation", Warning, "lint, scan", "status.observedGeneration is or can be a string, which kstatus cannot read."},
		{"schema/no-initial-generation", Hint, "lint, scan", "Without a default of 0, a new object looks current."},
		{"schema/kstatus-misreads", Hint, "lint, scan", "kstatus, and so helm --wait and Flux, can take an unfinished object for ready."},
		{"schema/spec-trigger", Error, "lint, scan", "The schema declares a trigger. For one that the operator supports, this is a hint."},
		{"schema/unknown-mode", Warning, "webhook, lint, scan", "The mode label is misspelled, and so ignored."},
		{"policy/shadowed", Hint, "lint, scan", "A policy matches a CRD that an earlier one governs."},
		{"policy/unknown-path", Hint, "lint, scan", "The config names a path that the schema cannot hold."},
		{"policy/unmatched", Hint, "scan, doctor", "A policy, or one of its match or children entries, fits nothing in the cluster."},
		{"policy/expired", Hint, "scan, doctor", "An exception has ended."},
		{"policy/expiring", Hint, "scan, doctor", "An exception ends within 14 days."},
		{"policy/lowered", Hint, "webhook", "A change of a CRD's labels or categories lowers its mode, or ends its enrolment."},
		{"scan/unreadable", Warning, "scan", "A resource could not be listed, so its objects were not evaluated."},
		{"install/unregistered", Warning, "scan, doctor", "A webhook configuration is missing or empty, so no write is evaluated."},
		{"install/unreachable", Warning, "scan, doctor", "A dry run through the API server reaches no replica."},
		{"install/stale-entries", Warning, "scan, doctor", "The registered webhooks are not those that the config and the CRDs call for."},
		{"install/stale-config", Warning, "scan, doctor", "A replica has another config than the ConfigMap."},
		{"install/untested", Hint, "scan, doctor", "The caller may not test a part of the install, or the server is too old to answer."},
		{"conform/false-ready", Warning, "conform", "kstatus saw the object as ready while its status did not say so."},
		{"conform/early-claim", Warning, "conform", "The controller reported a generation as ready, and then as not ready."},
		{"conform/never-ready", Warning, "conform", "The controller did not report a generation as ready in time."},
		{"conform/unhandled", Warning, "conform", "The controller did not acknowledge a reconcile request."},
		{"conform/churn", Warning, "conform", "The controller kept writing while nothing changed."},
	}
}
