<?xml version="1.0"?>
<!-- A tree, with its loops closed by the drake:ball_constraint elements at the end. Drake reads them;
     for PyBullet, use strandbeest.load_pybullet. SI units; x is forward, y left and z up. -->
<robot name="lizard" xmlns:drake="http://drake.mit.edu" xmlns:strandbeest="urn:strandbeest">
  <link name="body">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="40"/>
      <inertia ixx="0.45" ixy="0" ixz="-6.90188647e-16" iyy="3.558333333" iyz="0" izz="3.558333333"/>
    </inertial>
    <visual name="body">
      <origin xyz="0 0 0" rpy="0 1.570796327 0"/>
      <geometry><capsule radius="0.15" length="1"/></geometry>
      <material name=""><color rgba="0.33 0.52 0.27 1"/></material>
    </visual>
    <collision name="body_contact">
      <origin xyz="0 0 0" rpy="0 1.570796327 0"/>
      <geometry><capsule radius="0.15" length="1"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="head_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.03"/>
      <inertia ixx="0.000673" ixy="0" ixz="0" iyy="0.000673" iyz="0" izz="0.000673"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="head">
    <inertial>
      <origin xyz="0.25 0 0" rpy="0 0 0"/>
      <mass value="2.97"/>
      <inertia ixx="0.009504" ixy="0" ixz="-1.268385397e-17" iyy="0.066627" iyz="0" izz="0.066627"/>
    </inertial>
    <visual name="head">
      <origin xyz="0.25 0 0" rpy="0 1.570796327 0"/>
      <geometry><capsule radius="0.08" length="0.5"/></geometry>
      <material name=""><color rgba="0.33 0.52 0.27 1"/></material>
    </visual>
    <collision name="head_contact">
      <origin xyz="0.25 0 0" rpy="0 1.570796327 0"/>
      <geometry><capsule radius="0.08" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="tail_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.03"/>
      <inertia ixx="0.00564375" ixy="0" ixz="0" iyy="0.00564375" iyz="0" izz="0.00564375"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="tail">
    <inertial>
      <origin xyz="-0.75 0 0" rpy="0 0 0"/>
      <mass value="2.97"/>
      <inertia ixx="0.0037125" ixy="0" ixz="1.232389191e-16" iyy="0.55873125" iyz="0" izz="0.55873125"/>
    </inertial>
    <visual name="tail">
      <origin xyz="-0.75 0 0" rpy="0 -1.570796327 0"/>
      <geometry><capsule radius="0.05" length="1.5"/></geometry>
      <material name=""><color rgba="0.33 0.52 0.27 1"/></material>
    </visual>
    <collision name="tail_contact">
      <origin xyz="-0.75 0 0" rpy="0 -1.570796327 0"/>
      <geometry><capsule radius="0.05" length="1.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="0"/></contact>
  </link>
  <link name="front_left_upper_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002173333333" ixy="0" ixz="0" iyy="0.002173333333" iyz="0" izz="0.002173333333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="front_left_upper">
    <inertial>
      <origin xyz="0 0.25 0" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.21516" ixy="0" ixz="0" iyy="0.01782" iyz="-4.381828234e-17" izz="0.21516"/>
    </inertial>
    <visual name="front_left_upper">
      <origin xyz="0 0.25 0" rpy="-1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="front_left_upper_contact">
      <origin xyz="0 0.25 0" rpy="-1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="front_left_lower_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002145833333" ixy="0" ixz="0" iyy="0.002145833333" iyz="0" izz="0.002145833333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="front_left_lower">
    <inertial>
      <origin xyz="0 0 -0.25" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.2124375" ixy="0" ixz="2.450059003e-17" iyy="0.2124375" iyz="0" izz="0.012375"/>
    </inertial>
    <visual name="front_left_lower">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="front_left_lower_contact">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="front_right_upper_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002173333333" ixy="0" ixz="0" iyy="0.002173333333" iyz="0" izz="0.002173333333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="front_right_upper">
    <inertial>
      <origin xyz="0 -0.25 0" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.21516" ixy="0" ixz="0" iyy="0.01782" iyz="4.381828234e-17" izz="0.21516"/>
    </inertial>
    <visual name="front_right_upper">
      <origin xyz="0 -0.25 0" rpy="1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="front_right_upper_contact">
      <origin xyz="0 -0.25 0" rpy="1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="front_right_lower_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002145833333" ixy="0" ixz="0" iyy="0.002145833333" iyz="0" izz="0.002145833333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="front_right_lower">
    <inertial>
      <origin xyz="0 0 -0.25" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.2124375" ixy="0" ixz="2.450059003e-17" iyy="0.2124375" iyz="0" izz="0.012375"/>
    </inertial>
    <visual name="front_right_lower">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="front_right_lower_contact">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_left_upper_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002173333333" ixy="0" ixz="0" iyy="0.002173333333" iyz="0" izz="0.002173333333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_left_upper">
    <inertial>
      <origin xyz="0 0.25 0" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.21516" ixy="0" ixz="0" iyy="0.01782" iyz="-4.381828234e-17" izz="0.21516"/>
    </inertial>
    <visual name="hind_left_upper">
      <origin xyz="0 0.25 0" rpy="-1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="hind_left_upper_contact">
      <origin xyz="0 0.25 0" rpy="-1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_left_lower_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002145833333" ixy="0" ixz="0" iyy="0.002145833333" iyz="0" izz="0.002145833333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_left_lower">
    <inertial>
      <origin xyz="0 0 -0.25" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.2124375" ixy="0" ixz="2.450059003e-17" iyy="0.2124375" iyz="0" izz="0.012375"/>
    </inertial>
    <visual name="hind_left_lower">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="hind_left_lower_contact">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_right_upper_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002173333333" ixy="0" ixz="0" iyy="0.002173333333" iyz="0" izz="0.002173333333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_right_upper">
    <inertial>
      <origin xyz="0 -0.25 0" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.21516" ixy="0" ixz="0" iyy="0.01782" iyz="4.381828234e-17" izz="0.21516"/>
    </inertial>
    <visual name="hind_right_upper">
      <origin xyz="0 -0.25 0" rpy="1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="hind_right_upper_contact">
      <origin xyz="0 -0.25 0" rpy="1.570796327 0 0"/>
      <geometry><capsule radius="0.06" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_right_lower_gimbal">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0"/>
      <mass value="0.1"/>
      <inertia ixx="0.002145833333" ixy="0" ixz="0" iyy="0.002145833333" iyz="0" izz="0.002145833333"/>
    </inertial>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <link name="hind_right_lower">
    <inertial>
      <origin xyz="0 0 -0.25" rpy="0 0 0"/>
      <mass value="9.9"/>
      <inertia ixx="0.2124375" ixy="0" ixz="2.450059003e-17" iyy="0.2124375" iyz="0" izz="0.012375"/>
    </inertial>
    <visual name="hind_right_lower">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <material name=""><color rgba="0.47 0.64 0.33 1"/></material>
    </visual>
    <collision name="hind_right_lower_contact">
      <origin xyz="0 0 -0.25" rpy="3.141592654 0 3.141592654"/>
      <geometry><capsule radius="0.05" length="0.5"/></geometry>
      <drake:proximity_properties><drake:mu_static value="1.0"/><drake:mu_dynamic value="1.0"/></drake:proximity_properties>
    </collision>
    <contact><lateral_friction value="1.0"/></contact>
  </link>
  <joint name="head_turn" type="continuous">
    <parent link="body"/>
    <child link="head_gimbal"/>
    <origin xyz="0.5 0 0" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="head_lift" type="continuous">
    <parent link="head_gimbal"/>
    <child link="head"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="tail_turn" type="continuous">
    <parent link="body"/>
    <child link="tail_gimbal"/>
    <origin xyz="-0.5 0 0" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="tail_lift" type="continuous">
    <parent link="tail_gimbal"/>
    <child link="tail"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_left_sweep" type="continuous">
    <parent link="body"/>
    <child link="front_left_upper_gimbal"/>
    <origin xyz="0.5 0.15 0" rpy="0 0 0"/>
    <axis xyz="0 0 -1"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_left_dihedral" type="continuous">
    <parent link="front_left_upper_gimbal"/>
    <child link="front_left_upper"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_left_elbow_out" type="revolute">
    <parent link="front_left_upper"/>
    <child link="front_left_lower_gimbal"/>
    <origin xyz="0 0.5 0" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_left_elbow_forward" type="revolute">
    <parent link="front_left_lower_gimbal"/>
    <child link="front_left_lower"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_right_sweep" type="continuous">
    <parent link="body"/>
    <child link="front_right_upper_gimbal"/>
    <origin xyz="0.5 -0.15 0" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_right_dihedral" type="continuous">
    <parent link="front_right_upper_gimbal"/>
    <child link="front_right_upper"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_right_elbow_out" type="revolute">
    <parent link="front_right_upper"/>
    <child link="front_right_lower_gimbal"/>
    <origin xyz="0 -0.5 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="front_right_elbow_forward" type="revolute">
    <parent link="front_right_lower_gimbal"/>
    <child link="front_right_lower"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_left_sweep" type="continuous">
    <parent link="body"/>
    <child link="hind_left_upper_gimbal"/>
    <origin xyz="-0.5 0.15 0" rpy="0 0 0"/>
    <axis xyz="0 0 -1"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_left_dihedral" type="continuous">
    <parent link="hind_left_upper_gimbal"/>
    <child link="hind_left_upper"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_left_elbow_out" type="revolute">
    <parent link="hind_left_upper"/>
    <child link="hind_left_lower_gimbal"/>
    <origin xyz="0 0.5 0" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_left_elbow_forward" type="revolute">
    <parent link="hind_left_lower_gimbal"/>
    <child link="hind_left_lower"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_right_sweep" type="continuous">
    <parent link="body"/>
    <child link="hind_right_upper_gimbal"/>
    <origin xyz="-0.5 -0.15 0" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_right_dihedral" type="continuous">
    <parent link="hind_right_upper_gimbal"/>
    <child link="hind_right_upper"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_right_elbow_out" type="revolute">
    <parent link="hind_right_upper"/>
    <child link="hind_right_lower_gimbal"/>
    <origin xyz="0 -0.5 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <joint name="hind_right_elbow_forward" type="revolute">
    <parent link="hind_right_lower_gimbal"/>
    <child link="hind_right_lower"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-1.047197551" upper="1.047197551" effort="0" velocity="10"/>
    <dynamics friction="0" damping="0"/>
    <strandbeest:fit clearance="0"/>
  </joint>
  <strandbeest:foot link="front_left_lower" xyz="0 0 -0.5" radius="0.05"/>
  <strandbeest:foot link="front_right_lower" xyz="0 0 -0.5" radius="0.05"/>
  <strandbeest:foot link="hind_left_lower" xyz="0 0 -0.5" radius="0.05"/>
  <strandbeest:foot link="hind_right_lower" xyz="0 0 -0.5" radius="0.05"/>
  <!-- The kit's own parts never touch but at their joints, and the simple collision shapes are larger than they are. -->
  <drake:collision_filter_group name="machine">
    <drake:member link="body"/>
    <drake:member link="head"/>
    <drake:member link="tail"/>
    <drake:member link="front_left_upper"/>
    <drake:member link="front_left_lower"/>
    <drake:member link="front_right_upper"/>
    <drake:member link="front_right_lower"/>
    <drake:member link="hind_left_upper"/>
    <drake:member link="hind_left_lower"/>
    <drake:member link="hind_right_upper"/>
    <drake:member link="hind_right_lower"/>
    <drake:ignored_collision_filter_group name="machine"/>
  </drake:collision_filter_group>
</robot>
