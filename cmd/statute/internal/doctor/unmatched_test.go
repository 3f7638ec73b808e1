package doctor

import (
	"regexp"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/ruletest"
)

func TestUnmatched(t *testing.T) {
	const all = "match: [{groups: ['*']}], "
	ruletest.Cases{
		"a policy that fits":             {Policy: all},
		"a singular":                     {Policy: "match: [{resources: [widget]}]", Want: "policies.p.match[0] widgets"},
		"each entry on its own":          {Policy: "match: [{groups: ['*.com']}, {groups: [example.org], resources: [widgets]}]", Want: "policies.p.match[1] widgets.example.com"},
		"a label":                        {Policy: "match: [{crdSelector: {matchLabels: {teams: a}}}]", Labels: "team: a, x: z", Want: `policies.p.match[0] "team=a"`},
		"a preset's match counts as one": {Policy: "preset: flux", Want: "policies.p example.com"},
		"children":                       {Policy: all + "rules: {childIdentity: {children: [{groups: [''], resources: [configmap]}]}}", Want: "policies.p.rules.childIdentity.children[0] configmaps"},
		"children that are served":       {Policy: all + "rules: {childIdentity: {children: [{groups: ['', apps], resources: [configmaps]}]}}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		parsed := ruletest.Config(t, "policies: {p: {"+c.Policy+"}}")
		served := func() []schema.GroupResource {
			return []schema.GroupResource{{Resource: "configmaps"}, {Resource: "pods"}}
		}
		got := ""
		for _, f := range unmatched(parsed, []config.Resource{ruletest.Describe(t, parsed, c.Definition(t))}, served) {
			got += f.Path + regexp.MustCompile(`nearest is( [^;]+)`).FindStringSubmatch(f.Message)[1]
		}
		return got
	})
}
