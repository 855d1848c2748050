package handlers

import (
	"cmp"
	_ "embed" // for the documents
	"maps"
	"net/http"
	"sync"

	"go.yaml.in/yaml/v3"
)

var (
	//go:embed openapi.yaml
	publicAPI []byte
	//go:embed openapi_admin.yaml
	adminAPI []byte
)

type object = map[string]any

// openAPIDocument returns the public API's document with the admin's paths and schemas added. Callers share it.
var openAPIDocument = sync.OnceValues(func() (document object, err error) {
	var admin struct {
		Paths      object
		Components struct{ Schemas object }
	}
	if err := cmp.Or(yaml.Unmarshal(publicAPI, &document), yaml.Unmarshal(adminAPI, &admin)); err != nil {
		return nil, err
	}
	maps.Copy(document["paths"].(object), admin.Paths)
	maps.Copy(document["components"].(object)["schemas"].(object), admin.Components.Schemas)
	return document, nil
})

// OpenAPI serves GET /openapi.json.
func (h *Handlers) OpenAPI(w http.ResponseWriter, _ *http.Request) error {
	document, err := openAPIDocument()
	if err != nil {
		return err
	}
	document = maps.Clone(document)
	document["servers"] = []object{{"url": cmp.Or(h.site.Prefix, "/")}}
	return replyJSON(w, document)
}
