package trust

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/text"
)

// Flux returns healthCheckExprs for the kinds that kstatus may misread.
func (e *Exporter) Flux(ctx context.Context, crds []config.Resource) (string, error) {
	var checks strings.Builder
	for _, c := range e.candidates(ctx, crds) {
		switch {
		case c.short.WhenEmpty != "":
			e.leaveOut(c, "they can be healthy without a status, on which Flux's expressions fail")
		case c.isReadByKstatus():
			e.leaveOut(c, "Flux reads them correctly")
		case e.isKnown(c):
			checks.WriteString(fluxEntry(c))
			if err := e.nameHeld(ctx, c, health.PassesKstatus); err != nil {
				return "", err
			}
		}
	}
	document := "healthCheckExprs:\n" + checks.String()
	if checks.Len() == 0 {
		document = "healthCheckExprs: []\n"
	}
	return e.finish("--flux", "It belongs in the spec of a Kustomization or a HelmRelease.", document), nil
}

func (c candidate) isReadByKstatus() bool {
	return !slices.ContainsFunc(c.Versions(), func(version string) bool {
		advice := c.Retrofit().Recommend(version, c.usage)
		return c.Version(version).StatusDeclared && (advice.NeedsChange() || !ptr.Deref(advice.SeesFailure, false))
	})
}

func fluxEntry(c candidate) string {
	current, failed := c.check.Flux()
	entry := fmt.Sprintf("  # %s\n  - apiVersion: %s\n    kind: %s\n    current: >-\n%s",
		c.check.Summary(), text.Plain(c.Group+"/"+c.version), text.Plain(c.Kind), folded(current))
	if failed != "" {
		entry += "    failed: >-\n" + folded(failed)
	}
	return entry
}

// folded breaks a long expression before its operators. YAML joins the lines with the spaces that they replace.
func folded(expression string) string {
	const indent, width = "      ", 110
	var lines []string
	for part := range strings.SplitSeq(strings.NewReplacer(" && ", "\n&& ", " || ", "\n|| ").Replace(expression), "\n") {
		if last := len(lines) - 1; last >= 0 && (len(lines[last])+len(part) < width || strings.HasSuffix(lines[last], " ")) {
			lines[last] += " " + part
		} else {
			lines = append(lines, indent+part)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
