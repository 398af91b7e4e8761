//! Reads a checkpoint a few rows at a time, so that converting needs little memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use safetensors::tensor::{Metadata, TensorInfo, TensorView};
use safetensors::{Dtype, SafeTensors};

/// Real headers are a few kilobytes.
const MAX_HEADER_BYTES: u64 = 10 << 20;

pub struct Weights {
    file: File,
    data_start: u64,
    metadata: Metadata,
    /// A low-rank change: the matrix `NAME` gains the product of `NAME.up` and `NAME.down`.
    delta: Option<SafeTensors<'static>>,
}

/// A matrix, or a vector as its one row.
pub struct Matrix {
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn row_count(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.columns)
    }

    fn add_product(&mut self, left: &Self, right: &Self) -> Result<()> {
        let shape = (self.row_count(), right.row_count(), self.columns);
        ensure!(shape == (left.row_count(), left.columns, right.columns), "the shapes differ");
        for (row, factors) in self.values.chunks_exact_mut(self.columns).zip(left.rows()) {
            for (factor, added) in factors.iter().zip(right.rows()) {
                row.iter_mut().zip(added).for_each(|(value, added)| *value += factor * added);
            }
        }
        Ok(())
    }
}

impl Weights {
    pub fn open(path: &Path, delta: Option<&'static [u8]>) -> Result<Self> {
        let mut file =
            File::open(path).with_context(|| t!("file.unreadable", path = path.display()))?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let header_bytes = u64::from_le_bytes(length);
        ensure!(header_bytes <= MAX_HEADER_BYTES, "not a safetensors file");
        let mut header = vec![0; header_bytes as usize];
        file.read_exact(&mut header)?;
        let (metadata, delta) =
            (serde_json::from_slice(&header)?, delta.map(SafeTensors::deserialize).transpose()?);
        Ok(Self { file, data_start: 8 + header_bytes, metadata, delta })
    }

    pub fn has(&self, name: &str) -> bool {
        self.info(name).is_ok()
    }

    pub fn row_count(&self, name: &str) -> Result<usize> {
        Ok(self.info(name)?.shape.iter().rev().skip(1).product())
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let mut matrix = self.rows(name, 0, self.row_count(name)?)?;
        if let Some((up, down)) = self.factor(name, "up")?.zip(self.factor(name, "down")?) {
            matrix.add_product(&up, &down).with_context(|| format!("cannot change {name}"))?;
        }
        Ok(matrix)
    }

    fn factor(&self, name: &str, side: &str) -> Result<Option<Matrix>> {
        let tensor = self.delta.as_ref().and_then(|all| all.tensor(&format!("{name}.{side}")).ok());
        let read = |tensor: TensorView| {
            let columns = tensor.shape().last().copied().context("a factor has no shape")?;
            Ok(Matrix { columns, values: values_in(tensor.data(), tensor.dtype())? })
        };
        tensor.map(read).transpose()
    }

    pub fn rows(&self, name: &str, first: usize, count: usize) -> Result<Matrix> {
        let info = self.info(name)?;
        let columns = info.shape.last().copied().filter(|columns| *columns > 0);
        let columns = columns.with_context(|| format!("{name} is empty"))?;
        ensure!(first + count <= self.row_count(name)?, "{name} has too few rows");
        let row_bytes = columns * info.dtype.bitsize() / 8;
        let mut bytes = vec![0; count * row_bytes];
        let offset = self.data_start + (info.data_offsets.0 + first * row_bytes) as u64;
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).read_exact(&mut bytes)?;
        let values =
            values_in(&bytes, info.dtype).with_context(|| format!("cannot read {name}"))?;
        Ok(Matrix { columns, values })
    }

    /// Checkpoints with a task head prefix the encoder's tensors; old ones say gamma and beta.
    fn info(&self, name: &str) -> Result<&TensorInfo> {
        let old_name = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        (["", "bert.", "roberta."].iter())
            .flat_map(|prefix| [format!("{prefix}{name}"), format!("{prefix}{old_name}")])
            .find_map(|candidate| self.metadata.info(&candidate))
            .with_context(|| format!("the checkpoint has no {name}"))
    }
}

fn values_in(bytes: &[u8], dtype: Dtype) -> Result<Vec<f32>> {
    Ok(match dtype {
        Dtype::F32 => floats(bytes, f32::from_le_bytes),
        Dtype::F16 => floats(bytes, |pair| half::f16::from_le_bytes(pair).to_f32()),
        Dtype::BF16 => floats(bytes, |pair| half::bf16::from_le_bytes(pair).to_f32()),
        other => bail!("it is stored as {other}"),
    })
}

fn floats<const SIZE: usize>(bytes: &[u8], read: impl Fn([u8; SIZE]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(read).collect()
}
