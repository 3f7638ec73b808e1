package e2e_test

import (
	"strings"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
)

func template(s lab.Sandbox, values string) lab.Result {
	return s.Try("helm", "template", "statute", lab.Root(s.T, "charts", "statute"), "--namespace", lab.Namespace,
		"--kube-version", "1.30.0", "--values", s.Write("values.yaml", values))
}

// agree has Helm and the server each evaluate a config.
func agree(t *testing.T, config string, valid bool) {
	t.Helper()
	s := lab.NewSandbox(t)
	rendered := template(s, "config: "+config)
	direct := s.Try("statute", "config", "values.yaml")
	if (rendered.Status == 0) != valid || (direct.Status == 0) != valid {
		t.Fatalf("want valid=%t\nhelm: %s\nstatute: %s", valid, rendered.Stderr, direct.Stderr)
	}
	if valid && s.Pipe(rendered.Stdout, "statute", "config", "-") != direct.Stdout {
		t.Error("the chart's ConfigMap means something else than the values")
	}
}

func TestHelmAndTheServerRefuseTheSameDialects(t *testing.T) {
	t.Parallel()
	for dialect, valid := range map[string]bool{
		"static: true":                     true,
		"otherwise: working":               true,
		"rows: []":                         false,
		"static: true, otherwise: Working": false,
		"rows: [{conditions: [Paid], is: [False, '!x*'], reasons: [404], means: failing, message: status.why}]": true,
		"rows: [{fields: [status.done], below: spec.wanted, ifPresent: true, means: Working}]":                  true,
		"rows: [{fields: ['metadata.annotations[a.b/c]', 'status.a[].b'], is: [true], means: Paused}]":          true,
		"rows: [{is: [a], means: Ready}]":                                         false,
		"rows: [{fields: [status.a], means: Ready}]":                              false,
		"rows: [{fields: [status.a], is: [a]}]":                                   false,
		"rows: [{fields: [phase], is: [a], means: Ready}]":                        false,
		"rows: [{fields: [status.a], is: ['!'], means: Ready}]":                   false,
		"rows: [{fields: [status.a], is: [a], reasons: [b], means: Ready}]":       false,
		"rows: [{fields: [status.a], is: [a], ifPresent: true, means: Ready}]":    false,
		"rows: [{conditions: [A], below: spec.a, means: Ready}]":                  false,
		"rows: [{fields: ['status.a[]'], below: spec.a, means: Ready}]":           false,
		"rows: [{conditions: [A], is: [a], message: 'status.a[]', means: Ready}]": false,
	} {
		t.Run(dialect, func(t *testing.T) { agree(t, "{dialects: {d: {match: {groups: [a]}, "+dialect+"}}}", valid) })
	}
	agree(t, "{dialects: {d: {match: {kinds: [A]}, static: true}}}", false)
	agree(t, "{dialects: {d: null}}", true)
}

func TestHelmAndTheServerRefuseTheSamePolicies(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		policy string
		valid  bool
	}{
		"a preset alone":                    {"{preset: flux}", true},
		"enums in any case":                 {"{preset: ACK, mode: enforce}", true},
		"a rule that is switched on":        {"{preset: flux, rules: {statusChurn: {}}}", true},
		"a disabled policy":                 {"{enabled: false}", true},
		"a removed policy":                  {"null", true},
		"text that YAML could misuse":       {`{match: [{groups: ["*"]}], exempt: {users: ["no", "{{ a }}: 1e3", "x\ny"]}}`, true},
		"an exception":                      {"{preset: flux, exceptions: {old: {reason: r, mode: Warn, until: 2999-01-01, namespaces: [a]}}}", true},
		"a preset's exception that is off":  {"{preset: flux, exceptions: {helm-by-hand: {enabled: false}}}", true},
		"an exception that enforces":        {"{preset: flux, exceptions: {old: {reason: r, mode: Enforce, namespaces: [a]}}}", false},
		"a preset's exception in part":      {"{preset: flux, exceptions: {helm-by-hand: {mode: Audit, checks: ['*/re?oved']}}}", true},
		"an exception that is removed":      {"{preset: flux, exceptions: {old: null}}", true},
		"an exception with a time":          {"{preset: flux, exceptions: {old: {reason: r, until: '2999-01-01T10:00:00.5+01:00', names: [a]}}}", true},
		"an exception for no check":         {"{preset: flux, exceptions: {old: {reason: r, checks: [observed-generation]}}}", false},
		"an exception for everything":       {"{preset: flux, exceptions: {old: {reason: r, names: []}}}", false},
		"an exception without a reason":     {"{preset: flux, exceptions: {old: {names: [a]}}}", false},
		"a day that is not in the calendar": {"{preset: flux, exceptions: {old: {reason: r, until: '2999-02-30', names: [a]}}}", false},
		"a match entry of empty lists":      {"{match: [{groups: []}]}", false},
		"a selector for everything":         {"{match: [{crdSelector: {}}]}", true},
		"a selector without its values":     {"{match: [{crdSelector: {matchExpressions: [{key: a, operator: In}]}}]}", false},
		"a selector with a bad value":       {"{match: [{crdSelector: {matchLabels: {a: 'b c'}}}]}", false},
		"a rule without its annotation":     {"{preset: ack, rules: {reconcileRequest: {mode: Warn}}}", false},
		"a fixed word that is echoed":       {"{preset: argo-cd, rules: {reconcileRequest: {acknowledgement: echo}}}", false},
		"an alias that is a companion":      {"{preset: flux, rules: {reconcileRequest: {aliases: [reconcile.fluxcd.io/forceat]}}}", false},
		"a hold of nothing":                 {"{preset: flux, rules: {statusChurn: {maxHold: 0s}}}", false},
		"an unknown field":                  {"{preset: flux, mod: Warn}", false},
		"a bad mode":                        {"{preset: flux, mode: Enforced}", false},
		"an unknown preset":                 {"{preset: fluxcd}", false},
		"no match":                          {"{mode: Warn}", false},
		"an empty match entry":              {"{match: [{}]}", false},
		"a glob among children":             {`{preset: flux, rules: {childIdentity: {children: [{groups: [""], resources: ["*"]}]}}}`, false},
		"a trigger outside spec":            {"{preset: flux, rules: {specTrigger: {fields: [status.at]}}}", false},
	} {
		t.Run(name, func(t *testing.T) { agree(t, "{policies: {p: "+test.policy+"}}", test.valid) })
	}
}

func TestValues(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		values       string
		status       int
		want, absent string
	}{
		"a misspelled value is refused":               {values: "replicas: 3", status: 1, want: "replicas"},
		"the kubelet's port is refused":               {values: "hostNetwork: true", status: 1, want: "ports.webhook"},
		"the core group cannot be made readable":      {values: `rbac: {readGroups: [""]}`, status: 1, want: "readGroups"},
		"the flux preset makes its groups usable":     {values: "config: {policies: {f: {preset: flux}}}", want: "helm.toolkit.fluxcd.io"},
		"a disabled preset grants nothing":            {values: "config: {policies: {f: {preset: flux, enabled: false}}}", absent: "fluxcd.io"},
		"the user's issuer replaces the CA":           {values: "tls: {certManager: {issuerRef: {name: corp, kind: ClusterIssuer}}}", want: "name: corp", absent: "isCA"},
		"fail-open reaches the server":                {values: "registration: {failOpen: true}", want: "--fail-open=true"},
		"a digest replaces the tag":                   {values: "image: {digest: 'sha256:" + strings.Repeat("0", 64) + "'}", want: "statute@sha256:"},
		"a renewal after the end is refused":          {values: "tls: {certManager: {duration: 24h, renewBefore: 1440m}}", status: 1, want: "renewBefore"},
		"a client CA reaches the server":              {values: "tls: {clientCA: BEGIN CERTIFICATE}", want: "--client-ca-file="},
		"the fence is on by default":                  {values: "{}", want: "statute-fence"},
		"the fence can be taken down":                 {values: "registration: {fence: false}", absent: "statute-fence"},
		"no status may be patched by default":         {values: "{}", absent: "*/status"},
		"repair is granted by group":                  {values: "rbac: {repairGroups: [cert-manager.io]}", want: "*/status"},
		"a config that cannot be rendered is refused": {values: "config: {policies: {f: {preset: flux, namespaces: {include: [.nan]}}}}", status: 1},
		"the scan is never given Secrets": {
			values: `{scan: {enabled: true}, config: {policies: {f: {preset: ack, rules: {childIdentity: {children: [{groups: [""], resources: [secrets, pods]}]}}}}}}`,
			want:   `resources: ["pods"]`, absent: `"secrets"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := template(lab.NewSandbox(t), test.values)
			exits(t, result, test.status, test.want)
			if test.absent != "" && strings.Contains(result.Stdout, test.absent) {
				t.Errorf("%q is in the output", test.absent)
			}
		})
	}
}
