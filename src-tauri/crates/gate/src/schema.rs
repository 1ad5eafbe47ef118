//! Checks JSON against a schema that a peer gave. It reads rounded copies; what is sent stays exact.

use boon::{Compiler, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use countersign_core::Json;
use serde_json::Value;

const PLACE: &str = "urn:countersign:schema";

pub struct Schema(Schemas, SchemaIndex);

pub struct Misfit {
    /// A JSON pointer.
    pub at: String,
    pub why: String,
}

impl Schema {
    pub fn compile(schema: &Json) -> Result<Self, String> {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        // With no loader, a `$ref` reaches no file and no host.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        compiler.add_resource(PLACE, copy(schema)?).map_err(|error| error.to_string())?;
        let index = compiler.compile(PLACE, &mut schemas).map_err(|error| error.to_string())?;
        Ok(Self(schemas, index))
    }

    pub fn check(&self, value: &Json) -> Result<(), Misfit> {
        let value = copy(value).map_err(|why| Misfit { at: String::new(), why })?;
        self.0.validate(&value, self.1).map_err(|error| {
            let misfit = deepest(&error);
            Misfit { at: misfit.instance_location.to_string(), why: misfit.kind.to_string() }
        })
    }
}

fn copy(json: &Json) -> Result<Value, String> {
    json.decode().map_err(|error| error.to_string())
}

/// Of a union's branches, the one that was meant is the one that failed furthest in.
fn deepest<'a, 's, 'v>(error: &'a ValidationError<'s, 'v>) -> &'a ValidationError<'s, 'v> {
    let causes = error.causes.iter().map(deepest);
    causes.max_by_key(|cause| cause.instance_location.tokens.len()).unwrap_or(error)
}
