// XXH3's 64-bit hash with no seed, as its specification gives it. npm's need WebAssembly or Node,
// and a bundle may use neither. It only names streams, so it is written to be short.

const SECRET =
  "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671fcb79e64eccc0e578825ad07dccff7221" +
  "b8084674f743248ee03590e6813a264c3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8" +
  "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364eac5ac8334d3ebc3c581a0fffa1363eb" +
  "170ddd51b7f0da49d316552629d4689e2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e";
const secret = new DataView(
  Uint8Array.from(SECRET.match(/../g)!, (byte) => parseInt(byte, 16)).buffer,
);

const [P32_1, P32_2, P32_3] = [0x9e3779b1n, 0x85ebca77n, 0xc2b2ae3dn];
const [P64_1, P64_2, P64_3] = [0x9e3779b185ebca87n, 0xc2b2ae3d27d4eb4fn, 0x165667b19e3779f9n];
const [P64_4, P64_5] = [0x85ebca77c2b2ae63n, 0x27d4eb2f165667c5n];
const [MX_1, MX_2] = [0x165667919e3779f9n, 0x9fb21c651e98df25n];

const wrap = (n: bigint) => BigInt.asUintN(64, n);
const read32 = (from: DataView, at: number) => BigInt(from.getUint32(at, true));
const read64 = (from: DataView, at: number) => from.getBigUint64(at, true);
const key = (at: number) => read64(secret, at);
const spread = (n: bigint, bits: bigint) => n ^ (n >> bits);
const rotate = (n: bigint, bits: bigint) => wrap(n << bits) | (n >> (64n - bits));
const fold = (a: bigint, b: bigint) => wrap(spread(a * b, 64n));
const avalanche = (n: bigint) => spread(wrap(spread(wrap(n), 37n) * MX_1), 32n);
const avalanche64 = (n: bigint) =>
  spread(wrap(spread(wrap(spread(n, 33n) * P64_2), 29n) * P64_3), 32n);

function upTo16(input: DataView, size: number): bigint {
  if (size === 0) return avalanche64(key(56) ^ key(64));
  if (size <= 3) {
    const byte = (at: number) => input.getUint8(at);
    const word = byte(size - 1) | (size << 8) | (byte(0) << 16) | (byte(size >> 1) << 24);
    return avalanche64(BigInt(word >>> 0) ^ read32(secret, 0) ^ read32(secret, 4));
  }
  if (size <= 8) {
    let n = (read32(input, size - 4) | (read32(input, 0) << 32n)) ^ key(8) ^ key(16);
    n = wrap((n ^ rotate(n, 49n) ^ rotate(n, 24n)) * MX_2);
    return spread(wrap((n ^ ((n >> 35n) + BigInt(size))) * MX_2), 28n);
  }
  const low = read64(input, 0) ^ key(24) ^ key(32);
  const high = read64(input, size - 8) ^ key(40) ^ key(48);
  const swapped = input.getBigUint64(0) ^ secret.getBigUint64(24) ^ secret.getBigUint64(32);
  return avalanche(BigInt(size) + swapped + high + fold(low, high));
}

function upTo240(input: DataView, size: number): bigint {
  const mix = (at: number, keyAt: number) =>
    fold(read64(input, at) ^ key(keyAt), read64(input, at + 8) ^ key(keyAt + 8));
  let sum = BigInt(size) * P64_1;
  if (size <= 128) {
    for (let i = 0; i * 32 < size; i++) {
      sum += mix(16 * i, 32 * i) + mix(size - 16 * (i + 1), 32 * i + 16);
    }
    return avalanche(sum);
  }
  for (let i = 0; i < 8; i++) sum += mix(16 * i, 16 * i);
  sum = avalanche(sum);
  for (let i = 8; i < size >> 4; i++) sum += mix(16 * i, 16 * (i - 8) + 3);
  return avalanche(sum + mix(size - 16, 119));
}

function long(input: DataView, size: number): bigint {
  const sums = BigUint64Array.of(P32_3, P64_1, P64_2, P64_3, P64_4, P32_2, P64_5, P32_1);
  const addStripe = (at: number, keyAt: number) => {
    for (let i = 0; i < 8; i++) {
      const word = read64(input, at + 8 * i);
      const keyed = word ^ key(keyAt + 8 * i);
      sums[i ^ 1]! += word;
      sums[i]! += (keyed & 0xffffffffn) * (keyed >> 32n);
    }
  };
  for (let stripe = 0; stripe < (size - 1) >> 6; stripe++) {
    addStripe(64 * stripe, 8 * (stripe % 16));
    if (stripe % 16 !== 15) continue;
    sums.forEach((sum, i) => (sums[i] = (spread(sum, 47n) ^ key(128 + 8 * i)) * P32_1));
  }
  addStripe(size - 64, 121);
  let sum = BigInt(size) * P64_1;
  for (let i = 0; i < 8; i += 2) {
    sum += fold(sums[i]! ^ key(11 + 8 * i), sums[i + 1]! ^ key(19 + 8 * i));
  }
  return avalanche(sum);
}

/** The hash of a text's UTF-8. */
export function xxh3(text: string): bigint {
  // TextEncoder is not part of the language, and some engines lack it.
  const bytes = Uint8Array.from(encodeURIComponent(text).match(/%..|./g) ?? [], (piece) =>
    piece.length === 1 ? piece.charCodeAt(0) : parseInt(piece.slice(1), 16),
  );
  const size = bytes.length;
  return (size <= 16 ? upTo16 : size <= 240 ? upTo240 : long)(new DataView(bytes.buffer), size);
}
