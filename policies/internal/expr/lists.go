package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
)

// MaxItems is how many list items a filter will compare. Pairwise comparison
// slows a write well before it exhausts the API server's budget.
const MaxItems = 64

// AnyItem is true if body holds for some map in the list at path, which may
// lie inside other lists. Its variables start with name. Guard it with Bounded.
func AnyItem(root Ref, path fieldpath.Path, name string, body func(item Ref) Expr) Expr {
	return AnyList(root, path, name, func(list Expr) Expr {
		test := body(MapVar(name))
		return Exists(list, name, And(Var(name).Is("map"), test))
	})
}

// AnyList is true if body holds for some list at path.
func AnyList(root Ref, path fieldpath.Path, name string, body func(list Expr) Expr) Expr {
	i := slices.Index(path, fieldpath.Each)
	if i < 0 {
		return body(root.Field(path...).List())
	}
	parent := name + strconv.Itoa(len(path))
	return Exists(root.Field(path[:i]...).List(), parent, AnyList(Var(parent), path[i+1:], name, body))
}

// Bounded is true if the lists at paths hold at most MaxItems in all, and so do
// the lists around them at each depth. It tests the outer ones first, so its
// own cost is bounded too.
func Bounded(root Ref, paths []fieldpath.Path) Expr {
	var outer [][]string
	var inner []string
	for _, path := range paths {
		depth := 0
		for i, step := range path {
			if step != fieldpath.Each {
				continue
			}
			if depth == len(outer) {
				outer = append(outer, nil)
			}
			if n := count(root, path[:i]); !slices.Contains(outer[depth], n) {
				outer[depth] = append(outer[depth], n)
			}
			depth++
		}
		inner = append(inner, count(root, path))
	}
	var tests []Expr
	for _, counts := range append(outer, inner) {
		if len(counts) > 0 {
			tests = append(tests, F("%s<=%d", strings.Join(counts, "+"), MaxItems))
		}
	}
	return And(tests...)
}

func count(root Ref, path fieldpath.Path) string {
	i := slices.Index(path, fieldpath.Each)
	if i < 0 {
		return string(F("size(%s)", root.Field(path...).List()))
	}
	parent := "z" + strconv.Itoa(len(path))
	return string(F("%s.map(%s,%s).sum()", root.Field(path[:i]...).List(), parent, count(Var(parent), path[i+1:])))
}
