// Package review translates between AdmissionReviews and the core's Change and Decision,
// as controller-runtime admission handlers.
package review

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// MaxBytes is the largest review. JSON escapes can make one of 12 MB from a valid object.
const MaxBytes = 16 << 20

// Request is one call of the webhook.
type Request struct {
	check.Request
	UID       types.UID
	Operation admissionv1.Operation
	DryRun    bool
	// Unverified is true if it did not come through a registered webhook, so that anyone may have made it up.
	Unverified bool

	call admission.Request
}

func envelope() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}
}

// Review returns the call as the API server sent it.
func (r Request) Review() admissionv1.AdmissionReview {
	return admissionv1.AdmissionReview{TypeMeta: envelope(), Request: &r.call.AdmissionRequest}
}

// Decode reads an AdmissionReview.
func Decode(body []byte) (Request, error) {
	call, err := open(body)
	if err != nil {
		return Request{}, err
	}
	return Translate(call)
}

func open(body []byte) (admission.Request, error) {
	var review admissionv1.AdmissionReview
	if err := kjson.Unmarshal(body, &review); err != nil {
		return admission.Request{}, fmt.Errorf("not an AdmissionReview: %w", err)
	}
	if review.Request == nil || review.Request.UID == "" {
		return admission.Request{}, errors.New("not an AdmissionReview: request.uid is missing")
	}
	return admission.Request{AdmissionRequest: *review.Request}, nil
}

// Translate decodes a call's objects.
func Translate(call admission.Request) (Request, error) {
	var options struct {
		FieldManager string `json:"fieldManager"`
	}
	object, _, objectErr := decodeObject(call.Object, call.SubResource)
	old, decodeSpec, oldErr := decodeObject(call.OldObject, call.SubResource)
	if err := cmp.Or(objectErr, oldErr, decodeRaw(call.Options, &options)); err != nil {
		return Request{}, fmt.Errorf("not an AdmissionReview: %w", err)
	}
	r := Request{UID: call.UID, Operation: call.Operation, DryRun: call.DryRun != nil && *call.DryRun, call: call, Request: check.Request{
		Resource:     schema.GroupVersionResource(call.Resource),
		Subresource:  call.SubResource,
		Namespace:    call.Namespace,
		User:         call.UserInfo.Username,
		Groups:       call.UserInfo.Groups,
		FieldManager: options.FieldManager,
		DecodeSpec:   decodeSpec,
	}}
	switch {
	case call.Operation == admissionv1.Create:
		r.Object = object
	case call.Operation == admissionv1.Update && old == nil:
		// Without the stored object, an old violation would look like a new one.
		return Request{}, errors.New("not an AdmissionReview: an UPDATE has no request.oldObject")
	case call.Operation == admissionv1.Update:
		r.Object, r.Old = object, old
	}
	// With generateName, the request has no name.
	r.Name = cmp.Or(call.Name, jsonmap.Text(r.Object, "metadata", "name"))
	return r, nil
}

func decodeRaw(raw runtime.RawExtension, into any) error {
	if raw.Raw == nil {
		return nil
	}
	return kjson.Unmarshal(raw.Raw, into)
}

// decodeObject leaves for later what a write to a subresource cannot change, since spec may be large.
func decodeObject(raw runtime.RawExtension, subresource string) (object map[string]any, decodeSpec func() any, err error) {
	if subresource == "" || raw.Raw == nil {
		err = decodeRaw(raw, &object)
		return object, nil, err
	}
	var parts struct {
		Spec     runtime.RawExtension `json:"spec"`
		Metadata any                  `json:"metadata"`
		Status   any                  `json:"status"`
	}
	err = decodeRaw(raw, &parts)
	object = map[string]any{"metadata": parts.Metadata, "status": parts.Status}
	maps.DeleteFunc(object, func(_ string, part any) bool { return part == nil })
	return object, func() (spec any) {
		// It has been scanned, so it is valid.
		_ = decodeRaw(parts.Spec, &spec)
		return spec
	}, err
}
