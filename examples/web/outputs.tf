output "name" {
  value = local.name
}

output "subnets" {
  value = local.subnets
}

output "vpc_id" {
  value = aws_vpc.main.id
}
