//! The transformer as a graph: one unpadded sequence in, one row of numbers out.
//!
//! With no batch and no padding there is no attention mask, and a text's result does not depend
//! on its neighbours.

use anyhow::{Result, ensure};

use super::config::Config;
use super::weights::{Matrix, Weights};
use crate::models::network::{TOKEN_IDS, TOKEN_TYPES};
use crate::models::onnx::Attribute::{Float, Int, Ints};
use crate::models::onnx::{FLOAT, Graph, Wire};
use crate::settings::Pooling;

/// Weights that are multiplied get 7 bits: AVX2's 8-bit multiply-add saturates with 8.
const WEIGHT_RANGE: f32 = 63.0;
const TABLE_RANGE: f32 = 127.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    Pooled(Pooling),
    Classifier,
}

/// `kept_ids` are the rows of the word table to keep, if not all of them.
pub fn build(
    config: &Config,
    weights: &Weights,
    kept_ids: Option<Vec<usize>>,
    head: Head,
) -> Result<Vec<u8>> {
    let mut builder = Builder { graph: Graph::default(), config, weights };
    let mut hidden = builder.embeddings(kept_ids)?;
    for layer in 0..config.num_hidden_layers {
        // All but mean pooling read only the first token, so the last layer computes no other.
        let is_last = layer + 1 == config.num_hidden_layers;
        let first_token_only = is_last && head != Head::Pooled(Pooling::Mean);
        hidden = builder.layer(&format!("encoder.layer.{layer}"), &hidden, first_token_only)?;
    }
    let output = match head {
        Head::Pooled(Pooling::Cls) => hidden,
        Head::Pooled(Pooling::Mean) => {
            let token_axis = builder.graph.ints(&[0]);
            builder.graph.op("ReduceMean", &[&hidden, &token_axis])
        }
        Head::Classifier => builder.classifier(&hidden)?,
    };
    Ok(builder.graph.finish(&output))
}

struct Builder<'a> {
    graph: Graph,
    config: &'a Config,
    weights: &'a Weights,
}

/// Activations as bytes, with the scale and zero point that restore them.
struct Quantized([Wire; 3]);

impl Builder<'_> {
    fn embeddings(&mut self, kept_ids: Option<Vec<usize>>) -> Result<Wire> {
        const WORDS: &str = "embeddings.word_embeddings.weight";
        let ids = self.graph.token_input(TOKEN_IDS);
        let types = self.graph.token_input(TOKEN_TYPES);

        let all_rows = self.weights.row_count(WORDS)?;
        let (mut table, mut scales) = (Vec::new(), Vec::new());
        for id in kept_ids.unwrap_or_else(|| (0..all_rows).collect()) {
            let (row, scale) = quantize(&self.weights.rows(WORDS, id, 1)?.values, TABLE_RANGE);
            table.extend(row);
            scales.push(scale);
        }
        let table = self.graph.int8s(&[scales.len(), self.config.hidden_size], table);
        let scales = self.graph.floats(&[scales.len(), 1], &scales);
        let words = self.graph.op("Gather", &[&table, &ids]);
        let words = self.graph.op_with("Cast", &[&words], &[("to", Int(FLOAT.into()))]);
        let scales = self.graph.op("Gather", &[&scales, &ids]);
        let words = self.graph.op("Mul", &[&words, &scales]);

        let first = self.config.first_position();
        let count = self.config.max_position_embeddings - first;
        let positions = self.weights.rows("embeddings.position_embeddings.weight", first, count)?;
        let positions = self.matrix(&positions);
        let (zero, token_count) = (self.graph.ints(&[0]), self.graph.op("Shape", &[&ids]));
        let positions = self.graph.op("Slice", &[&positions, &zero, &token_count, &zero]);

        let mut type_table = self.weights.matrix("embeddings.token_type_embeddings.weight")?;
        if type_table.row_count() == 1 {
            // XLM-R has one token type, whatever its tokenizer says of a pair's second text.
            type_table.values.extend_from_within(..);
        }
        let type_table = self.matrix(&type_table);
        let types = self.graph.op("Gather", &[&type_table, &types]);

        let sum = self.graph.op("Add", &[&words, &positions]);
        self.add_and_normalize(&sum, &types, "embeddings.LayerNorm")
    }

    fn layer(&mut self, name: &str, input: &Wire, first_token_only: bool) -> Result<Wire> {
        let all_tokens = self.quantized(input);
        let (residual, asking) = if first_token_only {
            let first = self.graph.ints(&[0]);
            let token = self.graph.op("Gather", &[input, &first]);
            let quantized = self.quantized(&token);
            (token, Some(quantized))
        } else {
            (input.clone(), None)
        };
        let attended = self.attention(name, asking.as_ref().unwrap_or(&all_tokens), &all_tokens)?;
        let attended = self.linear(&attended, &format!("{name}.attention.output.dense"))?;
        let norm = format!("{name}.attention.output.LayerNorm");
        let hidden = self.add_and_normalize(&attended, &residual, &norm)?;

        let widened = self.linear(&hidden, &format!("{name}.intermediate.dense"))?;
        let activated = self.graph.op("Gelu", &[&widened]);
        let narrowed = self.linear(&activated, &format!("{name}.output.dense"))?;
        self.add_and_normalize(&narrowed, &hidden, &format!("{name}.output.LayerNorm"))
    }

    fn attention(
        &mut self,
        layer: &str,
        asking: &Quantized,
        all_tokens: &Quantized,
    ) -> Result<Wire> {
        let (width, heads) = (self.config.hidden_size, self.config.num_attention_heads);
        let head_width = width / heads;
        let by_head = self.graph.ints(&[-1, heads as i64, head_width as i64]);
        let mut project = |input, part: &str, factor, order: &[i64]| -> Result<Wire> {
            let projected =
                self.scaled_linear(input, &format!("{layer}.attention.self.{part}"), factor)?;
            let split = self.graph.op("Reshape", &[&projected, &by_head]);
            Ok(self.graph.op_with("Transpose", &[&split], &[("perm", Ints(order))]))
        };
        // Attention's 1/sqrt(d) is folded into the query weights.
        let queries = project(asking, "query", (head_width as f32).sqrt().recip(), &[1, 0, 2])?;
        let keys = project(all_tokens, "key", 1.0, &[1, 2, 0])?;
        let values = project(all_tokens, "value", 1.0, &[1, 0, 2])?;

        let scores = self.graph.op("MatMul", &[&queries, &keys]);
        let shares = self.graph.op_with("Softmax", &[&scores], &[("axis", Int(-1))]);
        let mixed = self.graph.op("MatMul", &[&shares, &values]);
        let by_token = self.graph.op_with("Transpose", &[&mixed], &[("perm", Ints(&[1, 0, 2]))]);
        let joined = self.graph.ints(&[-1, width as i64]);
        Ok(self.graph.op("Reshape", &[&by_token, &joined]))
    }

    /// Left in floating point: it is tiny, and its output is compared with thresholds.
    fn classifier(&mut self, first_token: &Wire) -> Result<Wire> {
        let (dense, projection) = if self.weights.has("classifier.out_proj.weight") {
            ("classifier.dense", "classifier.out_proj")
        } else {
            ("pooler.dense", "classifier")
        };
        let labels = self.weights.row_count(&format!("{projection}.weight")).unwrap_or(0);
        ensure!(labels == 1, t!("models.not_a_reranker"));
        let pooled = self.float_linear(first_token, dense)?;
        let pooled = self.graph.op("Tanh", &[&pooled]);
        self.float_linear(&pooled, projection)
    }

    fn float_linear(&mut self, input: &Wire, name: &str) -> Result<Wire> {
        let weight = self.weights.matrix(&format!("{name}.weight"))?;
        let (weight, bias) = (self.matrix(&weight), self.vector(&format!("{name}.bias"), 1.0)?);
        Ok(self.graph.op_with("Gemm", &[input, &weight, &bias], &[("transB", Int(1))]))
    }

    fn quantized(&mut self, input: &Wire) -> Quantized {
        Quantized(self.graph.node("DynamicQuantizeLinear", &[input], &[]))
    }

    fn linear(&mut self, input: &Wire, name: &str) -> Result<Wire> {
        let input = self.quantized(input);
        self.scaled_linear(&input, name, 1.0)
    }

    /// Written as the pattern that runtimes fuse into a single int8 kernel.
    fn scaled_linear(&mut self, input: &Quantized, name: &str, factor: f32) -> Result<Wire> {
        let weight = self.weights.matrix(&format!("{name}.weight"))?;
        let (inputs, outputs) = (weight.columns, weight.row_count());
        let mut transposed = vec![0; inputs * outputs];
        let mut scales = Vec::with_capacity(outputs);
        for (output, row) in weight.rows().enumerate() {
            let (row, scale) = quantize(row, WEIGHT_RANGE);
            for (input, value) in row.into_iter().enumerate() {
                transposed[input * outputs + output] = value;
            }
            scales.push(scale * factor);
        }
        let weight = self.graph.int8s(&[inputs, outputs], transposed);
        let weight_zero = self.graph.int8s(&[outputs], vec![0; outputs]);
        let weight_scale = self.graph.floats(&[outputs], &scales);
        let bias = self.vector(&format!("{name}.bias"), factor)?;

        let Quantized([bytes, input_scale, input_zero]) = input;
        let product = self.graph.op("MatMulInteger", &[bytes, &weight, input_zero, &weight_zero]);
        let product = self.graph.op_with("Cast", &[&product], &[("to", Int(FLOAT.into()))]);
        let scale = self.graph.op("Mul", &[input_scale, &weight_scale]);
        let product = self.graph.op("Mul", &[&product, &scale]);
        Ok(self.graph.op("Add", &[&product, &bias]))
    }

    fn add_and_normalize(&mut self, one: &Wire, other: &Wire, name: &str) -> Result<Wire> {
        let sum = self.graph.op("Add", &[one, other]);
        let scale = self.vector(&format!("{name}.weight"), 1.0)?;
        let bias = self.vector(&format!("{name}.bias"), 1.0)?;
        let epsilon = [("epsilon", Float(self.config.layer_norm_eps))];
        Ok(self.graph.op_with("LayerNormalization", &[&sum, &scale, &bias], &epsilon))
    }

    fn vector(&mut self, name: &str, factor: f32) -> Result<Wire> {
        let values: Vec<f32> =
            self.weights.matrix(name)?.values.iter().map(|v| v * factor).collect();
        Ok(self.graph.floats(&[values.len()], &values))
    }

    fn matrix(&mut self, matrix: &Matrix) -> Wire {
        self.graph.floats(&[matrix.row_count(), matrix.columns], &matrix.values)
    }
}

/// Integers within `±range`, and the scale that restores the values.
fn quantize(values: &[f32], range: f32) -> (Vec<i8>, f32) {
    let scale = values.iter().fold(f32::EPSILON, |largest, value| largest.max(value.abs())) / range;
    (values.iter().map(|value| (value / scale).round() as i8).collect(), scale)
}
