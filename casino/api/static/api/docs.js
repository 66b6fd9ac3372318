// Without a validator, the page calls no other host.
SwaggerUIBundle({ url: "schema", dom_id: "#docs", validatorUrl: null, deepLinking: true });
