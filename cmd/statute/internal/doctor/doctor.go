// Package doctor tests whether the installed Statute is at work. It lists no custom resources, and changes nothing.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/registration"
)

// Doctor examines one cluster.
type Doctor struct {
	Client *cluster.Client
	// Given is --config, if there is one. It takes the place of an installed config that cannot be read.
	Given input.Settings
	// Name overrides the registration's, and Namespace is the caller's own.
	Name, Namespace string
}

// Result is what an examination has found.
type Result struct {
	Findings []check.Finding
	// Passed has a line for each test that has, and Notes what needs no action.
	Passed, Notes []string
	// Installed is false if there is no sign of Statute.
	Installed bool
	// Active is nil if something that it depends on is untested.
	Active *bool
	// Config is the one that the server has, or nil if that is not known.
	Config *config.Config
}

// examination is one run.
type examination struct {
	Doctor
	Result
	settings input.Settings
	// configMap is empty if none can be read.
	configMap string
	states    []*registration.Stored
	// untested are the hints about what could not be tested.
	untested []check.Finding
}

// Examine tests the registration, and then has a replica say what is stale. The CRDs may be described by any config.
func (d Doctor) Examine(ctx context.Context, crds []config.Resource) (Result, error) {
	e := &examination{Doctor: d}
	var unreadable error
	e.settings, e.configMap, unreadable = d.Client.Installed(ctx)
	if unreadable != nil {
		e.skip("the installed config is not checked: " + unreadable.Error())
	}
	if d.Name != "" && d.Name != e.settings.Chart.FullnameOverride {
		// That is another release's.
		e.settings, e.configMap = input.Settings{}, ""
	}
	e.Config = e.settings.Config
	e.Name = cmp.Or(d.Name, e.settings.Chart.FullnameOverride, d.Given.Chart.FullnameOverride, "statute")

	if err := e.checkRegistration(ctx); err != nil {
		return Result{}, err
	}
	if e.Findings == nil {
		e.probe(ctx, crds)
	}
	if e.Findings != nil || e.untested == nil {
		e.Active = new(e.Findings == nil)
	}
	ungranted := e.ungranted(ctx, crds)
	e.Findings = slices.Concat(e.Findings, e.untested, ungranted)
	return e.Result, ctx.Err()
}

func (e *examination) fail(name, format string, args ...any) {
	e.Findings = append(e.Findings, check.New(name, "", format, args...))
}

func (e *examination) skip(reason string) { e.untested = append(e.untested, untested(reason)) }

// untested keeps a command from calling sound what it has not tested.
func untested(reason string) check.Finding {
	return check.New("install/untested", "", "%s; run `statute doctor` as an administrator, in the server's version", reason)
}

func (e *examination) isInMode(mode string) bool {
	return strings.EqualFold(e.settings.Chart.Registration.Mode, mode)
}

// checkRegistration passes over what the caller may not read, since an answer to the probe shows as much.
func (e *examination) checkRegistration(ctx context.Context) error {
	var problems []string
	e.Installed = e.configMap != ""
	for _, phase := range policies.Phases() {
		subject := "the " + string(phase) + " webhook configuration " + e.Name
		state, err := (&registration.Live{Client: e.Client.Objects, Phase: phase, Name: e.Name}).Get(ctx)
		e.Installed = e.Installed || err == nil
		switch {
		case apierrors.IsForbidden(err):
		case apierrors.IsNotFound(err):
			problems = append(problems, subject+" does not exist")
		case err != nil:
			return err
		case state.Trust == nil:
			problems = append(problems, subject+" has none of Statute's webhooks")
		default:
			e.states = append(e.states, state)
			e.Passed = append(e.Passed, subject+" has webhooks")
			e.noteSelectors(subject, state)
		}
	}
	switch reason := strings.Join(problems, ", and "); {
	case e.isInMode("Disabled"):
		e.fail("install/unregistered", "registration.mode is Disabled; set it to Managed or Static")
	case reason != "" && e.isInMode("Static"):
		e.fail("install/unregistered", "%s; install or upgrade the chart, and run `statute render --apply`", reason)
	case reason != "":
		e.fail("install/unregistered", "%s; install or upgrade the chart, and check that its pods are ready", reason)
	}
	return nil
}

func (e *examination) uncovered(crds []config.Resource) (names []string) {
	if e.Config == nil || len(e.states) < len(policies.Phases()) {
		return nil
	}
	validating := e.states[len(e.states)-1]
	for _, enrolment := range policies.NewSnapshot(e.Config, crds, nil).Enrolments {
		if !validating.Validates(enrolment.Resource) {
			names = append(names, enrolment.Resource.String())
		}
	}
	return slices.Compact(names)
}

// noteSelectors names the expressions that Statute does not write, since they leave namespaces out in silence.
func (e *examination) noteSelectors(subject string, state *registration.Stored) {
	excluded := sets.New(e.settings.Chart.Registration.ExcludeNamespaces...).Insert(filters.SystemNamespaces()...)
	var configured []metav1.LabelSelectorRequirement
	if config := cmp.Or(e.Config, e.Given.Config); config != nil {
		configured = config.NamespaceSelector.Meta().MatchExpressions
	}
	for _, r := range state.Expressions() {
		isExclusion := r.Key == corev1.LabelMetadataName && r.Operator == metav1.LabelSelectorOpNotIn && excluded.HasAll(r.Values...)
		if !isExclusion && !slices.ContainsFunc(configured, func(own metav1.LabelSelectorRequirement) bool { return own.String() == r.String() }) {
			added := metav1.FormatLabelSelector(&metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{r}})
			e.Notes = append(e.Notes, "something else limits "+subject+" to the namespaces with: "+added)
		}
	}
}

// Hints returns those about a config itself.
func (d Doctor) Hints(config *config.Config, crds []config.Resource) []check.Finding {
	return append(unmatched(config, crds, d.Client.Served), config.At(d.Client.Now()).CheckDeadlines()...)
}
