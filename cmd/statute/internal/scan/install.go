package scan

import (
	"context"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// examine reports what doctor would.
func (r *run) examine(ctx context.Context, crds []config.Resource) (err error) {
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
		r.emit(finding.Subject{Kind: "Config", Name: r.config.Hash}.With(f))
	}
	return nil
}

// inForce is nil if that is not known. find gives the resource under any config.
func (r *run) inForce(resource config.Resource, find func(*config.Config) config.Resource) *bool {
	if installed := r.install.Config; installed != nil && (!resource.IsEnrolled() || treatment(find(installed)) != treatment(resource)) {
		return new(false)
	}
	return r.install.Active
}

// treatment is equal for two configs that treat a resource alike.
func treatment(r config.Resource) string {
	p := r.Policy
	return jsonmap.Key([]any{p.Name, r.Mode.AtMost(r.Config.MaxMode), p.Rules, p.Namespaces, p.Exempt, p.ExcusesFor(r.Name()), r.Config.NamespaceSelector})
}
