package installation

import "github.com/statute-dev/statute/internal/check"

// StaleConfig finds a replica that has not restarted since the config changed.
func StaleConfig() check.Check {
	return check.Check{
		Name:     "install/stale-config",
		Summary:  "A replica has another config than the ConfigMap.",
		Severity: check.Warning,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "the replica that answered has another config than the ConfigMap",
		Remedy:   "see whether the rollout is stuck, or start one with `kubectl rollout restart`",
		Finds:    check.In(func(o Observed) []check.Fault { return check.If(o.StaleConfig, check.Fault{}) }),
	}
}
