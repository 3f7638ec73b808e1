package retrofit

import (
	"maps"
	"slices"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// SendsCEL does not work the edit out. It sends the writes that can change it, and
// those of an object that looks finished and keeps Helm waiting, which may never rest long enough for a repair.
const SendsCEL cel.Expr = `has(object.status) && type(object.status) == map && (mayChange || byStatute || assumes && fieldManager == '` + status.AssumeManager + `')`

// Facts are those that SendsCEL reads.
const Facts cel.Facts = `
option addedField, fillsObserved, translates, assumes, hasInitialStatus, initialStatus, readFields, deepFields, hasDeepFields, hasOpenStatus, hasImplicitField, conditionsReport

// Past these, looping could exhaust the API server's budget. A list of conditions has 64 of the controller's, and the injected one.
mostConditions = 65
mostManagers = 64
mostFields = 512
mostItems = 256
longestKey = 100

// The reasons to call the webhook.
mayChange = (translates || !keepsControllersField) && (changesObserved || changesHealth || observed != generation && (mayAssume || looksFinished))
changesHealth = changesConditions || changesFields || changesOtherLists || startsOrEndsSilence
startsOrEndsSilence = !hasReport && isInitial(status) != isInitial(storedStatus)
changesObserved = status[?'observedGeneration'] != storedStatus[?'observedGeneration']
keepsControllersField = !addedField && hasObserved && !(hasImplicitField && observedIsZero) && (changesObserved && !(fillsObserved && observed < 1) || hasNamedOwner)
hasNamedOwner = size(asList(object.metadata.managedFields)) <= mostManagers && asList(object.metadata.managedFields).exists(entry,
    has(entry.fieldsV1) && 'f:status' in entry.fieldsV1 && 'f:observedGeneration' in entry.fieldsV1['f:status']
    && !(asText(entry.manager) in statutesManagers + ['before-first-apply']))

changesConditions = !conditionsReport && has(status.conditions) != has(storedStatus.conditions)
    || [asList(status.conditions)].exists(now, [asList(storedStatus.conditions)].exists(was, size(now) != size(was) || now != was && (size(now) > mostConditions || wordsIn(now) != wordsIn(was))))
changesOtherLists = hasMorePaths && (!fewConditions || conditionLists.exists(where, !('main' in where.is) && where.sides[0] != where.sides[1] && differInWords(where.sides)))
    || hasOpenStatus && bothSides.exists(side, size(side) > mostFields
        || side.exists(key, mayBeRead(key, side[key]) && fieldOf(status, key) != fieldOf(storedStatus, key)))
mayBeRead(key, value) = size(key) < longestKey && key.matches('` + health.NamePattern + `') || type(value) == list && asList(status.conditions) == []
    || type(value) == map && ['phase', 'state', 'status', 'health'].exists(name, name in value)
differInWords(sides) = [sides.map(found, found.map(items, wordsIn(items)))].exists(words, words[0] != words[1])
wordsIn(items) = items.map(item, type(item) == map, [item[?'type'], item[?'status'], item[?'reason'], item[?'message'], item[?'observedGeneration']])
changesFields = readFields.exists(key, valueOf(status, key) != valueOf(storedStatus, key))
    || hasDeepFields && deepFields.exists(keys, valuesAt(status, keys) != valuesAt(storedStatus, keys))
fieldOf(parent, key) = hasKey(parent, key) ? parent[key] : null
valueOf(parent, key) = key in parent && type(parent[key]) != map ? parent[key] : null
valuesAt(root, keys) = [fieldOf(root, keys[0])].map(found, type(found) != list ? dyn(fieldOf(found, keys[1]))
    : size(found) > mostItems ? dyn(found) : dyn(found.map(item, fieldOf(item, keys[1]))))

// The conditions say the same in both, so one of the controller's rules out that either is silent.
hasReport = conditionsReport && asList(status.conditions).exists(item, type(item) == map && !isOneOf(item, ['Reconciling', 'Stalled']))
isInitial(fields) = size(fields) <= mostFields && fields.all(key, key == 'observedGeneration' || key == 'conditions' || isBlank(fields[key]) || same(fields[key], '')
    || hasInitialStatus && key in initialStatus && same(fields[key], initialStatus[key]))
mayAssume = assumes && !observedIsZero && (observed >= 1 || !hasObserved && (addedField || !saysUnfinished)) && !keepsControllersField
saysUnfinished = size(asList(status.conditions)) <= mostConditions
    && asList(status.conditions).exists(item, isStatutes(item) || type(item) == map && isOneOf(item, ['Ready']) && holds(item.status, 'False'))
looksFinished = (observedIsZero || hasObserved && fillsObserved && !keepsControllersField) && hasShortList && !readFields.exists(key, key in status)
    && status.conditions.all(item, type(item) == map && isOneOf(item, readyTypes) && holds(item.status, 'True') && generationIn(item) == generation)
// Few enough for each to be a ready condition. A longer list is left to the repair.
hasShortList = asList(status.conditions) != [] && size(status.conditions) <= 3
`

// CELOptions are what Facts need to know about a version.
func (setup Setup) CELOptions(version string) cel.Options {
	s := setup.Mutator(version)
	initial := maps.Clone(s.Version.Initial)
	delete(initial, status.Field)
	delete(initial, summary.ConditionsField)
	plain, deep := s.readFields()
	options := setup.Status(version).Options()
	maps.Copy(options, cel.Options{
		"addedField":       cel.Bool(s.Version.Retrofit.Added.Observed),
		"fillsObserved":    cel.Bool(s.Fills),
		"translates":       cel.Bool(s.Version.Retrofit.Added.Translate),
		"assumes":          cel.Bool(s.Assumes),
		"hasInitialStatus": cel.Bool(len(initial) > 0),
		"initialStatus":    cel.Any(initial),
		"readFields":       cel.List(plain),
		"deepFields":       cel.List(deep),
		"hasDeepFields":    cel.Bool(len(deep) > 0),
		"conditionsReport": cel.Bool(!s.Version.Retrofit.DefaultsConditions && !s.Version.Retrofit.OnlyInjectedConditions),
		"hasImplicitField": cel.Bool(s.Version.Observed.Implicit),
		"hasOpenStatus":    cel.Bool(s.Version.OpenStatus),
	})
	return options
}

// readFields lists the fields of status that health looks at and the schema can hold. A deep one is given by its first two keys.
func (s Mutator) readFields() (plain []string, deep [][]string) {
	paths := slices.DeleteFunc(s.Reader.Paths(), func(p fieldpath.Path) bool {
		return p[0] != "status" || p[1] == summary.ConditionsField || p[1] == status.Field || !s.Version.CanHold(p)
	})
	for _, l := range s.Version.Lists {
		if l.Nested() {
			paths = append(paths, l.Path[:2:2].Child("parentRef"))
		}
	}
	for _, p := range paths {
		keys := slices.DeleteFunc(slices.Clone(p[1:]), func(key string) bool { return key == fieldpath.Each })
		if len(keys) == 1 {
			plain = append(plain, keys[0])
		} else {
			deep = append(deep, keys[:2])
		}
	}
	return slices.Compact(plain), slices.CompactFunc(deep, slices.Equal)
}

// IsRetrofittedCEL is true for a CRD being written that has the record of added fields in some version.
func IsRetrofittedCEL() cel.Expr {
	title := cel.Field("version", "schema", "openAPIV3Schema", "properties", "status", "title")
	return cel.F("asList(object.spec.versions).exists(version, [%s].exists(title, type(title) == string && title.contains(%s)))",
		title, cel.Quote(summary.RecordPrefix))
}
