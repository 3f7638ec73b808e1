package writes

import "fmt"

func (s *Scenario) config() object {
	all := object{"widgets": s.policy(object{"groups": []string{"*.com"}})}
	if s.percent(60) {
		all["gadgets"] = s.policy(object{"resources": []string{"gadgets"}})
	}
	if s.percent(30) {
		all["other"] = object{
			"mode":  pick(s, "Enforce", "Warn"),
			"match": []object{{"groups": []string{"other.org"}}},
			"rules": object{"childIdentity": object{
				"labels":   s.some("id", "version"),
				"children": []object{{"groups": []string{"", "example.com"}, "resources": []string{"services", "widgets"}}},
			}},
		}
	}
	return object{"audit": object{"all": s.percent(10)}, "policies": all, "exceptions": s.exceptions("everywhere")}
}

func (s *Scenario) policy(match object) object {
	return object{
		"mode":       pick(s, "Enforce", "Enforce", "Enforce", "Warn", "Audit"),
		"match":      []object{match},
		"rules":      s.rules(),
		"exempt":     object{"users": s.some("restore", "*"+hostile), "groups": s.some("break-*")},
		"namespaces": pick(s, object{}, object{}, object{"include": []string{"sh*"}}, object{"exclude": []string{"lab"}}),
		"exceptions": s.exceptions(hostile),
	}
}

func (s *Scenario) exceptions(name string) object {
	all := object{}
	for i := range pick(s, 0, 0, 1, 2) {
		exception := s.fieldsOf(25, object{
			"checks":        []string{pick(s, "observed-generation/*", "*/set", "child-identity/removed", "*")},
			"resources":     []string{pick(s, "widgets.example.com", "services", "g*")},
			"names":         []string{pick(s, "ca?t", "other")},
			"users":         []string{"bob", hostile},
			"groups":        []string{pick(s, "writ*", "staff")},
			"fieldManagers": []string{"mover"},
		})
		if len(exception) == 0 || s.percent(30) {
			exception["namespaces"] = []string{pick(s, "lab", "*")}
		}
		exception["reason"], exception["mode"] = "a test", pick(s, "Audit", "Warn")
		all[fmt.Sprint(name, i)] = exception
	}
	return all
}

func (s *Scenario) rules() object {
	ceiling := func() string { return pick(s, "Enforce", "Enforce", "Enforce", "Enforce", "Warn", "Audit", "Disabled") }
	identity := object{
		"mode":          ceiling(),
		"labels":        s.some("id", "example.com/immutable"),
		"annotations":   pick(s, []string{}, []string{}, []string{"id"}),
		"controllerRef": s.percent(50),
		"children":      []object{{"groups": []string{""}, "resources": []string{"services"}}},
		"writers":       object{"users": s.some("bo?", hostile), "groups": s.some("writ*"), "fieldManagers": s.some("mover")},
	}
	generations := object{
		"mode":            ceiling(),
		"require":         pick(s, "Any", "Any", "Any", "TopLevel", "Conditions", "Both"),
		"stampFrom":       pick(s, "None", "None", "None", "TopLevel", "Conditions", "Generation"),
		"readyConditions": append(s.some("Synced", hostile), pick(s, "Ready", "Ready", "Ready", "Other")),
	}
	churn := object{"damp": s.percent(50), "heartbeats": s.some("status.seenAt", "status.conditions[].seenAt")}
	rules := object{
		"reconcileRequest":   object{"mode": ceiling(), "values": pick(s, "Verbatim", "RFC3339")},
		"specTrigger":        object{"mode": ceiling(), "fields": s.some("spec.rollout.after", "spec.it's", "spec.immutable"), "allow": s.some("spec.syncAt")},
		"childIdentity":      identity,
		"observedGeneration": generations,
	}
	if s.percent(50) {
		rules["statusChurn"] = churn
	}
	if s.percent(50) {
		rules["dependsOn"] = object{"mode": ceiling(), "lockstepLabel": pick(s, "", "version")}
	}
	identity["skipOwned"], identity["handOver"] = s.percent(40), s.percent(40)
	generations["alarmConditions"], generations["unsettledPhases"] = s.some("Stalled", "Other"), s.some("pending", hostile)
	churn["unordered"] = s.some("status.addresses", "status.parents")
	if s.percent(40) {
		rules["conditions"] = object{"mode": ceiling()}
	}
	return rules
}
