"""The OpenAPI and AsyncAPI documents, made from the routes and the wire types."""
