package review

import (
	"encoding/json"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies"
)

// Respond renders a decision.
func Respond(d policies.Decision) (admission.Response, error) {
	response := admission.Allowed("")
	if denial := d.Denial(); denial != "" {
		response = Deny(denial)
	}
	response.Warnings = d.Warnings()
	var err error
	if patch := d.Patch(); patch != nil {
		// Patches would go through float64, which changes large integers.
		response.Patch, err = json.Marshal(patch)
		response.PatchType = new(admissionv1.PatchTypeJSONPatch)
	}
	if err == nil && d.Verdict() != policies.Allowed {
		response.AuditAnnotations, err = annotations(d)
	}
	if err != nil {
		return admission.Response{}, Reply.Because(err)
	}
	return response, nil
}

func annotations(d policies.Decision) (map[string]string, error) {
	var public []check.Finding
	for _, f := range d.Findings {
		public = append(public, f.Public())
	}
	key, details := "findings", any(public)
	if d.Findings == nil {
		key, details = "edits", d.Edits
	}
	text, err := json.Marshal(details)
	return map[string]string{"decision": string(d.Verdict()), key: string(text)}, err
}

// Deny refuses a write with 403. Flux with force: true would delete the object on 409, on 422 and on one word.
func Deny(message string) admission.Response {
	response := admission.Denied(text.Defuse(message))
	response.Result.Status = metav1.StatusFailure
	return response
}
