package policies_test

import (
	"strings"
	"testing"
	"time"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
)

func TestExceptions(t *testing.T) {
	except := func(fields string) string { return "exceptions: {e: {reason: r, " + fields + "}}" }
	ruletest.Cases{
		"a namespace is let through":          {Config: except("namespaces: ['sh*']"), Want: "log e"},
		"another one is not":                  {Config: except("namespaces: [lab]"), Want: "deny "},
		"each list must be met":               {Config: except("namespaces: [shop], users: [bob]"), Want: "deny "},
		"a field manager counts for any user": {Config: except("fieldManagers: [helm], mode: Warn"), Manager: "helm", Want: "warn e"},
		"another check is not covered":        {Config: except("checks: ['child-identity/*']"), Want: "deny "},
		"a disabled one does nothing":         {Config: except("names: [cart], enabled: false"), Want: "deny "},
		"it lasts until its date":             {Config: except("names: [cart], until: 2027-03-02"), Want: "log e"},
		"and no longer":                       {Config: except("names: [cart], until: 2027-03-01"), Want: "deny "},
		"the lowest mode wins": {
			Config: except("names: [cart], mode: Warn"),
			Policy: "mode: Enforce, exceptions: {own: {reason: r, resources: [widgets.example.com]}}",
			Want:   "log own",
		},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		c.New = "spec: {reconcileAt: now}"
		parsed := c.ParsedConfig(t).At(time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC))
		snapshot := pipeline.New(parsed, []config.Resource{ruletest.Describe(t, parsed, c.Definition(t))}, nil)
		f := snapshot.Decide(policies.Validating, c.Change(t, ruletest.Main)).Findings[0]
		if f.Advisory || strings.Contains(f.Text(), "would be denied") {
			t.Errorf("got %+v", f)
		}
		return string(f.Action) + " " + f.Exception
	})
}

func TestNextChangeIsTheEarliestEndToCome(t *testing.T) {
	config := ruletest.Config(t, `exceptions:
  past: {reason: r, names: [a], until: 2026-01-01}
  next: {reason: r, names: [a], until: 2027-01-01}
  last: {reason: r, names: [a], until: 2028-01-01}`)
	if got := config.At(time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)).NextChange(); got.Year() != 2027 {
		t.Errorf("got %s", got)
	}
}

func TestAWriterLearnsWhyAndWhomToAsk(t *testing.T) {
	const exception = "exceptions: {old-billing: {reason: r, mode: Warn, until: 2027-03-01, names: [cart]}}"
	ruletest.Cases{
		"a denial ends with the contact":      {Config: "contact: the immutable team", Want: "spec-trigger/set: … (policy p)\ncontact: the immu-table team"},
		"a policy's own takes its place":      {Config: "contact: all", Policy: "mode: Warn, contact: ours", Want: "spec-trigger/set: would be denied in Enforce: … (policy p)\ncontact: ours"},
		"an exception gives its name and end": {Config: exception, Want: "spec-trigger/set: allowed by the exception old-billing until 2027-03-01: … (policy p)"},
		"an advisory finding needs neither":   {Config: "contact: all, " + exception, Rules: "specTrigger: {mode: Warn}", Want: "spec-trigger/set: … (policy p)"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		c.New = "spec: {reconcileAt: now}"
		d := c.Snapshot(t).Decide(policies.Validating, c.Change(t, ruletest.Main))
		return strings.Replace(d.Denial()+strings.Join(d.Warnings(), "\n"), d.Findings[0].Message, "…", 1)
	})
}
