package scan

import (
	"context"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// examine reports what doctor would.
func (r *run) examine(ctx context.Context, crds []policies.CRD) (err error) {
	if r.install, err = r.Doctor.Examine(ctx, crds); err != nil {
		return err
	}
	if r.install.Config != nil {
		r.install.Config = r.install.Config.At(r.Client.Now())
	}
	for _, f := range r.install.Findings {
		if r.Unattended && f.Severity == check.Hint {
			continue
		}
		if !r.install.Installed {
			f.Severity = check.Hint
		}
		r.emit(finding.Subject{Kind: "Install"}.With(f))
	}
	for _, f := range r.Doctor.Hints(r.config, crds) {
		r.emit(finding.Subject{Kind: "Config", Name: r.config.Hash()}.With(f))
	}
	return nil
}

// inForce is nil if that is not known. inspect finds the resource under any config.
func (r *run) inForce(e policies.Enrolment, inspect func(*policies.Config) policies.Inspector) *bool {
	if installed := r.install.Config; installed != nil && (e.Policy == "" || inspect(installed).Treatment() != inspect(r.config).Treatment()) {
		return new(false)
	}
	return r.install.InForce
}
