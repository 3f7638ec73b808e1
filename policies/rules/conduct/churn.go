package conduct

import (
	"slices"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// maxPaths is how many paths a message names.
const maxPaths = 5

// Churn finds a controller that keeps writing to an idle object. One late write is no loop.
func Churn() check.Check {
	return check.Check{
		Name:     "conform/churn",
		Summary:  "The controller kept writing while nothing changed.",
		Severity: check.Warning,
		MadeBy:   check.Conform,
		Message:  "the object was written {count} times while idle, changing {paths}",
		Remedy:   "write status only when it differs, and keep times and counters out of it",
		Finds: check.In(func(h History) []check.Fault {
			count := 0
			var paths []string
			for i, m := range h.moments {
				if m.Stage == Idling && i > 0 {
					count++
					paths = append(paths, Differences(h.moments[i-1].Object, m.Object)...)
				}
			}
			if count < 2 {
				return nil
			}
			slices.Sort(paths)
			paths = slices.Compact(paths)
			if len(paths) == 0 {
				paths = []string{"metadata.managedFields"}
			}
			details := check.Details{"count": strconv.Itoa(count), "paths": strings.Join(paths[:min(len(paths), maxPaths)], ", ")}
			return []check.Fault{{Path: paths[0], Details: details}}
		}),
	}
}

// Differences lists the paths at which two versions of an object differ, apart from the API server's own notes.
func Differences(before, after map[string]any) []string {
	return slices.DeleteFunc(jsonmap.Differences(before, after, nil), func(path string) bool {
		return path == "metadata.resourceVersion" || strings.HasPrefix(path, "metadata.managedFields")
	})
}
