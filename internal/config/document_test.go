package config

import (
	"strings"
	"testing"
)

func TestABadConfigNamesThePathAndTheNearestName(t *testing.T) {
	for source, want := range map[string]string{
		"maxmode: Warn":                                                      `line 1: maxmode: unknown field; the nearest is "maxMode"`,
		"config:\n  maxMode: Warm":                                           `line 2: config.maxMode: "Warm" is not valid; the nearest is "Warn"`,
		"policies: {p: {preset: fluxcd}}":                                    `policies.p.preset: "fluxcd" is not valid; the nearest is "flux"`,
		"policies: {p: {mode: Warn}}":                                        "policies.p.match: is required",
		"exempt: {users: ['', {a: b}]}":                                      `exempt.users[0]: "" is not a name or a glob`,
		"exempt: {users: [{a: b}]}":                                          "exempt.users[0]: must be a single value",
		"policies: [a]":                                                      "policies: must be a map",
		"policies:\n- a":                                                     "line 1: policies: must be a map",
		"audit: {all: maybe}":                                                `audit.all: must be true or false, not "maybe"`,
		"exempt: {users: [a, null]}":                                         "exempt.users[1]: is empty",
		"maxMode: Warn\nmaxMode: Audit":                                      `line 2: mapping key "maxMode" already defined`,
		"exceptions: {e: {names: [a]}}":                                      "exceptions.e.reason: is required",
		"exceptions: {e: {reason: r}}":                                       "exceptions.e",
		"exceptions: {e: {reason: r, checks: [spec-triger/set]}}":            `the nearest is "spec-trigger/set"`,
		"defaults: {rules: {reconcileRequest: {fixedValue: now}}}":           "fixedValue",
		"maxMode: Warn\n---\nkind: Config":                                   "a second document",
		"defaults: {rules: {specTrigger: {fields: [.spec.at]}}}":             `the nearest is "spec.at"`,
		"defaults: {rules: {statusChurn: }}":                                 "write {} to switch the rule on",
		"defaults: {rules: {statusChurn: {maxHold: 0s}}}":                    "maxHold: must be a duration above zero",
		"defaults: {rules: {reconcileRequest: {companions: [reconcileAt]}}}": "is also the annotation, an alias",
		"defaults: {rules: {childIdentity: {children: [{groups: [apps], resources: [jobs]}]}}}": "is not allowed in defaults",
	} {
		if _, err := parseFile([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

func TestAQuotedBooleanIsABoolean(t *testing.T) {
	if c, err := parseFile([]byte(`audit: {all: "true"}`)); err != nil || !c.Audit.All {
		t.Errorf("got %+v, %v", c, err)
	}
}
