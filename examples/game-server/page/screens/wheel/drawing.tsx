// The wheel itself, in a space of 200 by 200 about its centre.
import { useState, type CSSProperties, type ReactNode } from "react";
import type { Pocket } from "../../../api/wheel.ts";
import { SPIN_MS, type Look } from "./table.ts";

const TURNS = 3;
const [OUTER, MIDDLE, INNER] = [88, 70, 56];

/** Between two radii, centred on the top, and `half` radians to either side. */
function wedge(half: number, from: number, to: number): string {
  const at = (radius: number, side: number): string =>
    `${side * radius * Math.sin(half)} ${-radius * Math.cos(half)}`;
  return `M${at(from, -1)}L${at(to, -1)}A${to} ${to} 0 0 1 ${at(to, 1)}L${at(from, 1)}z`;
}

interface DrawingProps {
  pockets: Pocket[];
  look: Look;
  isSpinning: boolean;
}

/** It rests with the latest pocket at the top, and the ball in it. */
export function Drawing({ pockets, look, isSpinning }: DrawingProps): ReactNode {
  const [firstRound] = useState(Number(look.round));
  const latest = look.pocket ?? look.last[0];
  const step = 360 / pockets.length;
  const half = Math.PI / pockets.length;
  const place = Math.max(
    0,
    pockets.findIndex(({ number }) => number === latest),
  );
  const spins = Number(look.round) - firstRound + (look.pocket === null ? 0 : 1);
  return (
    <svg
      className="wheel"
      viewBox="-100 -100 200 200"
      aria-hidden
      data-spinning={isSpinning || undefined}
      style={{ "--spin": `${SPIN_MS}ms` } as CSSProperties}
    >
      <circle r="99" fill="#3b2616" />
      <circle r="96" fill="#5a3a20" stroke="#7b5430" />
      <circle r="90" fill="#24170d" />
      <g className="rotor" style={{ rotate: `${spins * TURNS * 360 - place * step}deg` }}>
        {pockets.map(({ number, label, colour }, i) => (
          <g key={number} transform={`rotate(${i * step})`} data-colour={colour}>
            <path d={wedge(half, INNER, OUTER)} />
            <text y={-OUTER + 12}>{label}</text>
          </g>
        ))}
        <circle r={MIDDLE} fill="#0005" className="brass" />
        <circle r={INNER} fill="#5a3a20" className="brass" />
        <circle r="36" fill="#6d4828" />
        <path d="M-28 0h56M0-28v56" stroke="#d8ab55" strokeWidth="3.5" strokeLinecap="round" />
        <circle r="9" fill="#d8ab55" />
        <circle r="4" fill="#f6dfa2" />
      </g>
      {latest !== undefined && (
        <g className="orbit">
          <circle cy={-(MIDDLE + INNER) / 2} r="4" fill="#fff" />
        </g>
      )}
      <path d="M-5-99h10l-5 10z" fill="#f6dfa2" />
    </svg>
  );
}
