// Starts Swagger UI on /docs.
/* global SwaggerUIBundle */

/** One chooser for a list of files, where Swagger UI wants "Add string item" pressed for each. */
const severalFiles = ({ React }) => ({
  wrapComponents: {
    JsonSchema_array: (Original) => (props) => {
      if (props.schema.getIn(["items", "format"]) !== "binary") return React.createElement(Original, props);
      const { disabled, errors, onChange } = props;
      return React.createElement("input", {
        type: "file",
        multiple: true,
        "aria-label": "Choose one or more files",
        className: errors?.size || errors?.length ? "invalid" : "",
        disabled,
        onChange: (event) => onChange([...event.target.files]),
      });
    },
  },
});

SwaggerUIBundle({
  dom_id: "#manual",
  url: "openapi.json",
  deepLinking: true,
  displayRequestDuration: true,
  defaultModelsExpandDepth: 0,
  plugins: [severalFiles],
  validatorUrl: null, // The default is a site on the internet.
});
