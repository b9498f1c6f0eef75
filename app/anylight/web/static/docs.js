// Starts Swagger UI on /docs.

SwaggerUIBundle({
  dom_id: "#manual",
  url: "openapi.json",
  deepLinking: true,
  displayRequestDuration: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null, // The default is a site on the internet.
});
