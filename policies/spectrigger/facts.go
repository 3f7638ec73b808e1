package spectrigger

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/rule"
)

// triggers is the rule for one version.
type triggers struct {
	options    *Options
	fields     map[string]summary.Field
	requestKey string
}

type specWrite struct {
	check.Request
	*triggers
}

func (t *triggers) read(r check.Request) (specWrite, bool) { return specWrite{r, t}, true }

// Sets reports whether a request gives a field a new value that asks for something. The schema has its defaults.
func Sets(w check.Request, dotted string, field summary.Field) bool {
	path := fieldpath.Parse(dotted)
	value := path.Get(w.Object)
	if jsonmap.IsBlank(value) || value == "" || value == false || value == int64(0) || value == 0.0 {
		return false
	}
	same := func(other any) bool { return jsonmap.Equal(value, other) }
	return !same(path.Get(w.Old)) && !slices.ContainsFunc(field.Defaults, same)
}

// celOptions give the plain names as data, and the deeper paths and those with a default as code.
func (t *triggers) celOptions() cel.Options {
	var usual, more []string
	odd := cel.Expr("[]")
	for _, dotted := range t.options.Denied() {
		path, defaults := fieldpath.Parse(dotted), t.fields[dotted].Defaults
		switch {
		case len(path) > 2 || defaults != nil:
			odd += cel.F(" + [%s].filter(value, asks(value) && !same(value, %s) && !(value in %s)).map(value, %s)",
				cel.Field("object", path...), cel.Field("oldObject", path...), cel.Literal(append([]any{}, defaults...)), cel.Quote(dotted))
		case slices.Contains(builtin(), dotted):
			usual = append(usual, path[1])
		default:
			more = append(more, path[1])
		}
	}
	return cel.Options{
		"usualTriggers":  cel.List(usual),
		"moreTriggers":   cel.List(more),
		"oddTriggersSet": cel.Code(odd),
		"requestKeyWord": cel.Text(t.requestKey),
	}
}

// hasBuiltin asks for each name, which is cheaper than a loop over them.
func hasBuiltin() cel.Expr {
	var present []cel.Expr
	for _, dotted := range builtin() {
		present = append(present, cel.F("has(%s)", dotted))
	}
	return cel.Or(present...)
}

// Rule is the whole rule. Its short test passes a spec without any of the names.
var Rule = rule.Rule[specWrite]{
	Name:   Name,
	Checks: []rule.Check[specWrite]{set},
	CEL: rule.CEL{
		Decidable: "true",
		Passes:    cel.And(cel.Not(hasBuiltin()), "!moreTriggers.exists(name, name in spec)", "oddTriggersSet == []"),
		Facts: `
option usualTriggers, moreTriggers, oddTriggersSet, requestKeyWord
shared spec = asMap(object.spec)
shared storedSpec = oldObject != null ? asMap(oldObject.spec) : {}
asks(value) = !(isBlank(value) || value == '' || value == false || value == 0)
triggersSet = (usualTriggers + moreTriggers).filter(name, name in spec && asks(spec[name])
    && !(name in storedSpec && same(spec[name], storedSpec[name]))).map(name, 'spec.' + name) + oddTriggersSet
`,
	},
}
