//! Just enough of the ONNX file format to write a graph. Field numbers follow `onnx.proto`.

use prost::Message;

const IR_VERSION: i64 = 9;
const OPSET_VERSION: i64 = 20;

pub const FLOAT: i32 = 1;
const INT8: i32 = 3;
const INT64: i32 = 7;

/// A value flowing through the graph, by name.
#[derive(Clone)]
pub struct Wire(String);

pub enum Attribute<'a> {
    Int(i64),
    Float(f32),
    Ints(&'a [i64]),
}

#[derive(Default)]
pub struct Graph(GraphProto);

impl Graph {
    /// An input holding one integer for each token.
    pub fn token_input(&mut self, name: &str) -> Wire {
        let dimensions = vec![Dimension { name: "tokens".into() }];
        self.0.inputs.push(value_info(name, INT64, Some(Shape { dimensions })));
        Wire(name.to_owned())
    }

    pub fn floats(&mut self, shape: &[usize], values: &[f32]) -> Wire {
        self.constant(FLOAT, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn int8s(&mut self, shape: &[usize], values: Vec<i8>) -> Wire {
        self.constant(INT8, shape, values.into_iter().map(i8::cast_unsigned).collect())
    }

    pub fn ints(&mut self, values: &[i64]) -> Wire {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.constant(INT64, &[values.len()], bytes)
    }

    fn constant(&mut self, data_type: i32, shape: &[usize], raw_data: Vec<u8>) -> Wire {
        let name = format!("c{}", self.0.constants.len());
        let dims = shape.iter().map(|size| *size as i64).collect();
        self.0.constants.push(Tensor { dims, data_type, name: name.clone(), raw_data });
        Wire(name)
    }

    pub fn op(&mut self, kind: &str, inputs: &[&Wire]) -> Wire {
        self.op_with(kind, inputs, &[])
    }

    pub fn op_with(
        &mut self,
        kind: &str,
        inputs: &[&Wire],
        attributes: &[(&str, Attribute)],
    ) -> Wire {
        let [output] = self.node(kind, inputs, attributes);
        output
    }

    pub fn node<const OUTPUTS: usize>(
        &mut self,
        kind: &str,
        inputs: &[&Wire],
        attributes: &[(&str, Attribute)],
    ) -> [Wire; OUTPUTS] {
        let outputs = std::array::from_fn(|index| format!("v{}_{index}", self.0.nodes.len()));
        self.0.nodes.push(Node {
            inputs: inputs.iter().map(|wire| wire.0.clone()).collect(),
            outputs: outputs.to_vec(),
            op_type: kind.to_owned(),
            attributes: attributes.iter().map(|(name, value)| attribute(name, value)).collect(),
        });
        outputs.map(Wire)
    }

    /// The bytes of an `.onnx` file whose one output is `output`.
    pub fn finish(mut self, output: &Wire) -> Vec<u8> {
        self.0.name = "encoder".into();
        self.0.outputs.push(value_info(&output.0, FLOAT, None));
        let opsets = vec![Opset { version: OPSET_VERSION }];
        Model { ir_version: IR_VERSION, graph: Some(self.0), opsets }.encode_to_vec()
    }
}

fn value_info(name: &str, element: i32, shape: Option<Shape>) -> ValueInfo {
    let kind = Type { tensor: Some(TensorType { element, shape }) };
    ValueInfo { name: name.to_owned(), kind: Some(kind) }
}

fn attribute(name: &str, value: &Attribute) -> AttributeProto {
    let named = AttributeProto { name: name.to_owned(), ..Default::default() };
    match value {
        Attribute::Float(value) => AttributeProto { kind: 1, float: Some(*value), ..named },
        Attribute::Int(value) => AttributeProto { kind: 2, int: Some(*value), ..named },
        Attribute::Ints(values) => AttributeProto { kind: 7, ints: values.to_vec(), ..named },
    }
}

#[derive(Message)]
struct Model {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, tag = "7")]
    graph: Option<GraphProto>,
    #[prost(message, repeated, tag = "8")]
    opsets: Vec<Opset>,
}

#[derive(Message)]
struct Opset {
    #[prost(int64, tag = "2")]
    version: i64,
}

#[derive(Message)]
struct GraphProto {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<Node>,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(message, repeated, tag = "5")]
    constants: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    inputs: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    outputs: Vec<ValueInfo>,
}

#[derive(Message)]
struct Node {
    #[prost(string, repeated, tag = "1")]
    inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    outputs: Vec<String>,
    #[prost(string, tag = "4")]
    op_type: String,
    #[prost(message, repeated, tag = "5")]
    attributes: Vec<AttributeProto>,
}

#[derive(Message)]
struct AttributeProto {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    float: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    int: Option<i64>,
    #[prost(int64, repeated, packed = "false", tag = "8")]
    ints: Vec<i64>,
    #[prost(int32, tag = "20")]
    kind: i32,
}

#[derive(Message)]
struct Tensor {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes = "vec", tag = "9")]
    raw_data: Vec<u8>,
}

#[derive(Message)]
struct ValueInfo {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, tag = "2")]
    kind: Option<Type>,
}

#[derive(Message)]
struct Type {
    #[prost(message, tag = "1")]
    tensor: Option<TensorType>,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    element: i32,
    #[prost(message, tag = "2")]
    shape: Option<Shape>,
}

#[derive(Message)]
struct Shape {
    #[prost(message, repeated, tag = "1")]
    dimensions: Vec<Dimension>,
}

#[derive(Message)]
struct Dimension {
    #[prost(string, tag = "2")]
    name: String,
}
