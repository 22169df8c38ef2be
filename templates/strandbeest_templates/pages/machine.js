// The robot in a scene from report/scene.py: one instanced mesh for each part, posed from the recorded run.
import * as THREE from "three";
import { toCreasedNormals } from "three/geometry";

const UNMAPPED = new THREE.Color("#cfd2d3");

export function unpacked(text, Kind = Float32Array) {
  return new Kind(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
}

export function rampColour(ramp, share) {
  const place = Math.min(share, 0.9999) * (ramp.length - 1);
  return new THREE.Color(ramp[Math.floor(place)]).lerp(new THREE.Color(ramp[Math.ceil(place)]), place % 1);
}

export class Machine extends THREE.Group {
  constructor(data) {
    super();
    this.data = data;
    this.motion = unpacked(data.motion);
    this.width = 7 + data.joints.length;
    this.bodies = data.bodies.map(() => new THREE.Matrix4());
    this.add(...data.parts.map(instanced));
  }

  /** The base's position, its quaternion as w, x, y, z, and then each joint. */
  valuesAt(seconds) {
    const last = this.motion.length / this.width - 1;
    const place = THREE.MathUtils.clamp(seconds / this.data.interval, 0, last);
    const [before, after] = [Math.floor(place), Math.ceil(place)].map((row) => this.motion.subarray(row * this.width));
    const flips = [3, 4, 5, 6].reduce((sum, k) => sum + before[k] * after[k], 0) < 0;
    return Array.from({ length: this.width }, (_, k) =>
      THREE.MathUtils.lerp(before[k], flips && k >= 3 && k < 7 ? -after[k] : after[k], place % 1),
    );
  }

  pose(seconds, exploded) {
    const [x, y, z, w, i, j, k, ...values] = this.valuesAt(seconds);
    this.position.set(x, y, z);
    this.quaternion.set(i, j, k, w).normalize();
    const matrix = new THREE.Matrix4();
    this.data.joints.forEach((joint, index) => {
      const [at, axis] = [new THREE.Vector3(...joint.at), new THREE.Vector3(...joint.axis)];
      if (joint.slides) matrix.makeTranslation(at.addScaledVector(axis, values[index]));
      else matrix.makeRotationAxis(axis, values[index]).setPosition(at);
      this.bodies[joint.child].multiplyMatrices(this.bodies[joint.parent], matrix);
    });
    const spread = new THREE.Vector3(...this.data.spread).multiplyScalar(exploded);
    for (const mesh of this.children) {
      mesh.part.copies.forEach((copy, index) => {
        matrix.fromArray(copy.place).premultiply(this.bodies[copy.body]);
        const away = mesh.geometry.boundingSphere.center.clone().applyMatrix4(matrix).multiply(spread);
        mesh.setMatrixAt(index, matrix.setPosition(away.add(new THREE.Vector3().setFromMatrixPosition(matrix))));
      });
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
  }

  /** Give each copy its own colour, but for the one that was picked. */
  highlight(hit) {
    for (const mesh of this.children) {
      for (let index = 0; index < mesh.count; index++) {
        const isPicked = hit?.object === mesh && hit.instanceId === index;
        mesh.setColorAt(index, isPicked ? new THREE.Color("#19d3ff") : mesh.colour);
      }
      mesh.instanceColor.needsUpdate = true;
    }
  }

  paint(map) {
    for (const mesh of this.children) {
      const values = map.values[mesh.part.name] && unpacked(map.values[mesh.part.name]);
      mesh.colour = values ? new THREE.Color("white") : UNMAPPED;
      if (!values) {
        Object.assign(mesh.material, { transparent: true, opacity: 0.22, depthWrite: false });
        continue;
      }
      mesh.values = Float32Array.from(mesh.corners, (vertex) => values[vertex]);
      const shades = Array.from(values, (value) => rampColour(this.data.ramp, value / map.most).toArray());
      const colours = Array.from(mesh.corners).flatMap((vertex) => shades[vertex]);
      mesh.geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
      Object.assign(mesh.material, { vertexColors: true, needsUpdate: true });
    }
  }
}

function instanced(part) {
  const corners = unpacked(part.faces, part.shortFaces ? Uint16Array : Uint32Array);
  const shared = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(unpacked(part.vertices), 3))
    .setIndex(new THREE.BufferAttribute(corners, 1));
  const geometry = toCreasedNormals(shared, Math.PI / 5);
  geometry.computeBoundingSphere();
  const material = new THREE.MeshStandardMaterial({ roughness: 0.5, metalness: 0.05 });
  const colour = new THREE.Color().setRGB(...part.colour, THREE.SRGBColorSpace);
  const mesh = new THREE.InstancedMesh(geometry, material, part.copies.length);
  return Object.assign(mesh, { part, corners, colour, castShadow: true, receiveShadow: true, frustumCulled: false });
}
