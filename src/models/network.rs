//! Runs a converted graph on rten, a pure-Rust runtime.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use rten::{Model, ModelOptions, Value, op_registry};

pub const TOKEN_IDS: &str = "input_ids";
pub const TOKEN_TYPES: &str = "token_type_ids";

/// One tokenised text or pair, without padding.
pub struct Sequence {
    pub ids: Vec<i32>,
    pub types: Vec<i32>,
}

pub struct Network(Model);

impl Network {
    pub fn load(graph: &Path) -> Result<Self> {
        // Those that the converter writes. The linker drops all others.
        let operators = op_registry!(
            Add,
            Cast,
            DynamicQuantizeLinear,
            Gather,
            Gelu,
            Gemm,
            LayerNormalization,
            MatMul,
            MatMulInteger,
            Mul,
            ReduceMean,
            Reshape,
            Shape,
            Slice,
            Softmax,
            Tanh,
            Transpose
        );
        Ok(Self(ModelOptions::with_ops(operators).prepack_weights(true).load_file(graph)?))
    }

    /// The output row of each sequence, in order. These models are too small for one sequence to keep
    /// several cores busy, so each core takes whole sequences, and helps with another's when none is left.
    pub fn run(&self, sequences: &[Sequence]) -> Result<Vec<Vec<f32>>> {
        rten::thread_pool()
            .run(|| sequences.par_iter().with_max_len(1).map(|each| self.run_one(each)).collect())
    }

    fn run_one(&self, sequence: &Sequence) -> Result<Vec<f32>> {
        let mut inputs = Vec::new();
        for (name, values) in [(TOKEN_IDS, &sequence.ids), (TOKEN_TYPES, &sequence.types)] {
            let tensor = Value::from_shape([values.len()], values.clone())?;
            inputs.push((self.0.node_id(name)?, tensor.into()));
        }
        let output = self.0.run(inputs, self.0.output_ids(), None)?.pop();
        let (_, row) = output.context("the model has no output")?.into_shape_vec::<f32, 2>()?;
        Ok(row)
    }
}
