//! A texture as the library has it in src/model/texture.hpp. Its bytes are 32-bit numbers for its
//! format, width, height, depth, layers, whether it is a cube and how many levels it has, and then
//! each level's length and contents.

use ktx2::Format;

pub type Outcome<Value> = Result<Value, Box<dyn std::error::Error>>;

const LONGEST_SIDE: u32 = 16384;
pub const MOST_BYTES: u64 = 1 << 30;

pub struct Texture {
    pub format: Format,
    pub extent: [u32; 3],
    /// Each face of a cube is one.
    pub layers: u32,
    pub is_cube: bool,
    /// The largest first. Each has all its layers or slices, one after another.
    pub levels: Vec<Vec<u8>>,
}

impl Texture {
    /// It has no levels yet. `texel_bits` bounds the memory that they will take.
    pub fn new(format: Format, extent: [u32; 3], layers: u32, texel_bits: u32) -> Outcome<Self> {
        if extent.contains(&0) || layers == 0 {
            return Err("it has no texels".into());
        }
        if extent.iter().chain([&layers]).any(|side| *side > LONGEST_SIDE) {
            return Err(format!("a side is longer than {LONGEST_SIDE}").into());
        }
        let texels = extent.iter().map(|side| u64::from(*side)).product::<u64>();
        if texels * u64::from(layers) * u64::from(texel_bits) / 8 > MOST_BYTES {
            return Err("its texels take more than 1 GiB".into());
        }
        Ok(Self { format, extent, layers, is_cube: false, levels: Vec::new() })
    }

    pub fn extent_at(&self, level: usize) -> [u32; 3] {
        self.extent.map(|side| side.checked_shr(level as u32).unwrap_or(0).max(1))
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Outcome<Self> {
        fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Outcome<&'a [u8]> {
            Ok(bytes.split_off(..length).ok_or("the texture is cut short")?)
        }
        fn number(bytes: &mut &[u8]) -> Outcome<u32> {
            Ok(u32::from_le_bytes(take(bytes, 4)?.try_into()?))
        }
        let rest = &mut bytes;
        let mut texture = Self {
            format: Format::new(number(rest)?).ok_or("the texture has no format")?,
            extent: [number(rest)?, number(rest)?, number(rest)?],
            layers: number(rest)?,
            is_cube: number(rest)? != 0,
            levels: Vec::new(),
        };
        for _ in 0..number(rest)? {
            let length = number(rest)? as usize;
            texture.levels.push(take(rest, length)?.to_vec());
        }
        Ok(texture)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let [width, height, depth] = self.extent;
        let (format, count) = (self.format.value(), self.levels.len() as u32);
        let header = [format, width, height, depth, self.layers, self.is_cube.into(), count];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        for level in &self.levels {
            bytes.extend((level.len() as u32).to_le_bytes());
            bytes.extend_from_slice(level);
        }
        bytes
    }
}
