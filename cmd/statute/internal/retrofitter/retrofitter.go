// Package retrofitter puts the retrofit into stored CRDs and updates their objects, or takes all of that out again.
package retrofitter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/retrofit"
)

const (
	manager = status.CommandManager
	// settle is how long a new webhook, or a changed schema, takes to reach every API server.
	settle = 2 * time.Second
	poll   = 200 * time.Millisecond
)

// Outcome is what became of a CRD.
type Outcome string

// The outcomes.
const (
	Retrofitted Outcome = "retrofitted"
	Undone      Outcome = "undone"
	Unchanged   Outcome = "unchanged"
	Refused     Outcome = "refused"
	Failed      Outcome = "failed"
)

// Result is the record of one CRD.
type Result struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	DryRun  bool    `json:"dryRun"`
	// Objects is how many are stored, and Patched how many of those had to be written.
	Objects  int      `json:"objects"`
	Patched  int      `json:"patched"`
	Message  string   `json:"message,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Options names those that the retrofit has.
	Options []string `json:"options,omitempty"`
	// Changed has the objects on which Helm changes its mind, and PassedOver those that needed a patch and got none.
	Changed    []Remark `json:"changed,omitempty"`
	PassedOver []Remark `json:"passedOver,omitempty"`
	Unclear    []Remark `json:"unclear,omitempty"`
	// Dialect is a config by which the object that caused a refusal would be ready.
	Dialect string `json:"dialect,omitempty"`
}

// Remark is about one stored object.
type Remark struct {
	Object  string `json:"object"`
	Message string `json:"message"`
}

func remarkOn(o metav1.Object, message string) Remark {
	return Remark{Object: finding.Name(o.GetNamespace(), o.GetName()), Message: message}
}

func (result *Result) passOver(o metav1.Object, reason string) {
	result.PassedOver = append(result.PassedOver, remarkOn(o, "passed over, since "+reason))
}

// Details is the text that follows the result's line.
func (result Result) Details() string {
	var text strings.Builder
	for _, remark := range slices.Concat(result.Changed, result.Unclear, result.PassedOver) {
		text.WriteString("  " + terminal.Line(remark.Object+": "+remark.Message) + "\n")
	}
	return text.String() + result.Dialect
}

// String is the result as one line.
func (result Result) String() string {
	text := result.Name + ": " + string(result.Outcome)
	if result.Outcome == Retrofitted && result.Options != nil {
		text += " with " + strings.Join(result.Options, " and ")
	}
	if result.DryRun {
		text += " (dry run)"
	}
	if result.Outcome == Retrofitted || result.Outcome == Undone {
		text += fmt.Sprintf(", %d of %d objects patched", result.Patched, result.Objects)
	}
	return strings.TrimSuffix(text+": "+result.Message, ": ")
}

// Retrofitter works with the user's rights.
type Retrofitter struct {
	Client *cluster.Client
	Config *config.Config
	// Chart has what is known of the installed server.
	Chart input.ChartValues

	DryRun, Force bool
	// These are nil unless the user has chosen.
	Translate, Assume *bool
	// Timeout bounds each wait for the server.
	Timeout time.Duration
	// Progress is told of each object.
	Progress func(crd string, objects int)
}

// definition is a CRD as it is stored, or as it would be.
type definition struct {
	*unstructured.Unstructured
	crd retrofit.Setup
}

func (d definition) putIn() []jsonmap.Operation   { return jsonmap.Patch(d.crd.PutIn(d.Object)) }
func (d definition) takeOut() []jsonmap.Operation { return jsonmap.Patch(d.crd.TakeOut(d.Object)) }

func (r *Retrofitter) crds() dynamic.ResourceInterface {
	return r.Client.Objects.Resource(summary.Resource())
}

func (r *Retrofitter) get(ctx context.Context, name string) (definition, error) {
	return r.read(r.crds().Get(ctx, name, metav1.GetOptions{}))
}

func (r *Retrofitter) read(o *unstructured.Unstructured, err error) (definition, error) {
	if err != nil {
		return definition{}, err
	}
	crd, err := r.Config.DescribeObject(o.Object)
	if err != nil {
		return definition{}, err
	}
	return definition{o, crd.Retrofit()}, nil
}

// patchCRD also returns the warnings that came with the answer.
func (r *Retrofitter) patchCRD(ctx context.Context, name string, operations []jsonmap.Operation, dryRun bool) (definition, []string, error) {
	patch, err := json.Marshal(append([]jsonmap.Operation{}, operations...))
	if err != nil {
		return definition{}, nil, err
	}
	request := r.Client.REST.Patch(types.JSONPatchType).Resource(summary.Resource().Resource).Name(name).Param("fieldManager", manager)
	if dryRun {
		request.Param("dryRun", metav1.DryRunAll)
	}
	answer := request.WarningHandler(rest.NoWarnings{}).Body(patch).Do(ctx)
	var warnings []string
	for _, w := range answer.Warnings() {
		warnings = append(warnings, w.Text)
	}
	o := &unstructured.Unstructured{}
	body, _ := answer.Raw()
	if err = answer.Error(); err == nil {
		err = o.UnmarshalJSON(body)
	}
	patched, err := r.read(o, err)
	return patched, warnings, err
}

// unchanged makes a patch fail if the object is no longer as it was read.
func unchanged(o metav1.Object) jsonmap.Operation {
	return jsonmap.Operation{Op: "replace", Path: "/metadata/resourceVersion", Value: o.GetResourceVersion()}
}

func (r *Retrofitter) eachObject(ctx context.Context, resource schema.GroupVersionResource, visit func(*unstructured.Unstructured) error) (count int, err error) {
	err = cluster.Each(ctx, r.Client, listing.Source{Resource: resource}, func(o *unstructured.Unstructured) error {
		count++
		r.Progress(resource.GroupResource().String(), count)
		return visit(o)
	})
	return count, err
}

// errTimedOut ends a wait for the server.
var errTimedOut = errors.New("timed out")

func (r *Retrofitter) until(ctx context.Context, timeout time.Duration, done wait.ConditionWithContextFunc) error {
	err := wait.PollUntilContextTimeout(ctx, poll, timeout, true, done)
	if wait.Interrupted(err) && ctx.Err() == nil {
		return errTimedOut
	}
	return err
}

func pause(ctx context.Context, until time.Time) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(time.Until(until)):
		return nil
	}
}

func (result *Result) fail(err error) {
	if err != nil {
		result.Outcome, result.Message = Failed, err.Error()
	}
}

func (result *Result) warn(format string, args ...any) {
	result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
}

// refuse only warns if the user insists.
func (r *Retrofitter) refuse(result *Result, harm, remedy string) {
	if r.Force {
		result.warn("%s", harm)
	} else if result.Outcome != Refused {
		result.Outcome, result.Message = Refused, harm+"; "+remedy
	}
}
